from decimal import Decimal

import pytest
from django.test import Client, TestCase

from vault.stores.addresses import folder


@pytest.fixture(autouse=True)
def commits(monkeypatch):
    """What waits for a request's commit runs when the request ends, as it does outside a test's transaction."""
    request = Client.request

    def committing(self, **arguments):
        with TestCase.captureOnCommitCallbacks(execute=True):
            return request(self, **arguments)

    monkeypatch.setattr(Client, "request", committing)


@pytest.fixture(autouse=True)
def folders(settings, tmp_path):
    """Three stores."""
    paths = [tmp_path / name for name in ("first", "second", "third")]
    settings.ENGRAM_VAULT_STORES = [folder(path) for path in paths]
    return paths


@pytest.fixture
def priced(settings):
    """A byte costs 1 for each replica and day."""
    settings.ENGRAM_PRICE_GB_DAY = Decimal(10**9)
