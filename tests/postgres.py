"""A throw-away embedded PostgreSQL server, and a migrated cluster that spares each one initdb and the migrations."""

import hashlib
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psycopg

from engram_site.core import postgres
from engram_site.core.home import Home
from engram_site.core.locks import lock

NOT_DURABLE = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}

_ROOT = Path(__file__).parents[1]
_KEPT = _ROOT / ".pytest_cache" / "migrated"
# A change to any of these makes the cluster anew.
_MADE_BY = ["*/migrations/*.py", "*/*/migrations/*.py", "*/apps.py", "accounts/tenancy.py", "requirements.lock"]
_MADE_BY += ["engram_site/core/postgres.py", "engram_site/core/versions.py", "tests/postgres.py"]
_MIGRATE = """import gc; gc.disable()
from engram_site.core import preparation, project
project.set_up_django()
preparation.migrate()"""


@contextmanager
def temporary_postgres(*, migrated=False):
    """Yield the URL of a plain role that may create databases, each of which has pgvector."""
    with tempfile.TemporaryDirectory(prefix="engram-test-") as folder:
        home = Home(Path(folder).resolve())
        if migrated:
            give_migrated_cluster(home)
        with _running(home, signal.SIGQUIT):
            with psycopg.connect(home.embedded_url(postgres.SUPERUSER)) as database:
                database.execute("ALTER ROLE engram CREATEDB")
            yield home.embedded_url()


def give_migrated_cluster(home):
    home.create()
    shutil.copytree(_migrated_cluster(), home.cluster)


def without_our_settings():
    ours = ("ENGRAM_", "DATABASE_URL", "CELERY_", "DJANGO_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


@cache
def _migrated_cluster():
    files = sorted(file for pattern in _MADE_BY for file in _ROOT.glob(pattern))
    cluster = _KEPT / "data" / hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    _KEPT.mkdir(parents=True, exist_ok=True)
    with lock(_KEPT / "lock", patience=math.inf):
        if not cluster.exists():
            shutil.rmtree(cluster.parent, ignore_errors=True)
            _migrate_into(cluster.with_name("draft"))
            cluster.with_name("draft").rename(cluster)
    return cluster


def _migrate_into(cluster):
    with tempfile.TemporaryDirectory(prefix="engram-test-") as folder:
        home = Home(Path(folder).resolve())
        with _running(home, signal.SIGINT):
            environment = without_our_settings() | {"ENGRAM_HOME": str(home.path)}
            subprocess.run([sys.executable, "-c", _MIGRATE], env=environment, cwd=_ROOT, check=True)
        with (home.cluster / "postgresql.auto.conf").open("a") as settings:
            settings.writelines(f"{name} = {value}\n" for name, value in NOT_DURABLE.items())
        shutil.copytree(home.cluster, cluster)


@contextmanager
def _running(home, ending):
    home.create()
    server = postgres.start(home, NOT_DURABLE)
    log = []
    reader = threading.Thread(target=log.extend, args=[server.stdout], daemon=True)
    reader.start()
    try:
        while not postgres.accepts_connections(home):
            assert server.poll() is None, b"".join(log).decode()
            time.sleep(0.02)
        postgres.provision(home)
        yield
    finally:
        server.send_signal(ending)
        server.wait()
        reader.join()
        server.stdout.close()
        postgres.unlink_socket_folder(home)
