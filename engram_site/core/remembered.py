"""The settings that say where a home's data is. They outlast `engram stop`, since a coding tool may start the core."""

import json
import os

from engram_site.core.home import Home, read_if_present, write_private

NAMES = ("DATABASE_URL", "CELERY_BROKER_URL", "ENGRAM_SECRET_KEY")
FILE = "remembered.json"


def keep(home: Home) -> None:
    """Call it once these settings have proved to work."""
    write_private(home.path / FILE, json.dumps({name: os.environ[name] for name in NAMES if os.environ.get(name)}))


def apply(home: Home) -> None:
    """Set those that the caller has not set. One that is set and empty stays so, which is how to drop it."""
    for name, value in json.loads(read_if_present(home.path / FILE) or "{}").items():
        os.environ.setdefault(name, value)
