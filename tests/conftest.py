import gc

import dj_database_url
import pytest
from django.conf import settings
from django.db import connections

import engram_site.celery  # noqa: F401 (tasks are sent through this app)
from tests.cast import person
from tests.language_model import model  # noqa: F401 (a fixture)
from tests.postgres import temporary_postgres

pytest_plugins = ["tests.scheduling"]

# Python's own threshold has the collector walk all of Django again and again: a seventh of the run.
gc.set_threshold(50_000, 20, 100)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with temporary_postgres(migrated=True) as url:
        server = dj_database_url.parse(url)
        connections["default"].close_pool()
        settings.DATABASES["default"].update({key: server[key] for key in ("NAME", "USER", "PASSWORD", "HOST", "PORT")})
        settings.DATABASES["default"]["TEST"]["NAME"] = server["NAME"]
        yield


@pytest.fixture(scope="session")
def django_db_keepdb():
    """The whole server is thrown away."""
    return True


# The cast: an admin and two colleagues at Acme, and a stranger at another organization.


@pytest.fixture
def admin(db):
    return person("root", admin=True)


@pytest.fixture
def ana(db):
    """Ana owns the project `shop`."""
    caller = person("ana")
    caller.post("projects", name="shop")
    return caller


@pytest.fixture
def bo(db):
    return person("bo")


@pytest.fixture
def scout(ana):
    """An agent of Ana's."""
    return ana.agent("scout")


@pytest.fixture
def stranger(ana):
    return person("zed", "birch", admin=True)
