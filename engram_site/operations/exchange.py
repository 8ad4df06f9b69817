"""The thread that tells the database what this process has counted, so that no request or task has to."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from django.conf import settings
from django.db import connection

from accounts.activity import record_activity
from engram_site.operations.tallies import save_tallies

logger = logging.getLogger(__name__)

Chore = Callable[[], None]

_TALLIES_EVERY_SECONDS = 10


def start_exchange(chores: Mapping[Chore, float] | None = None) -> None:
    """Each further chore comes with the least number of seconds between two runs."""
    if settings.ENGRAM_EXCHANGE_SECONDS:
        every = {record_activity: 0, save_tallies: _TALLIES_EVERY_SECONDS, **(chores or {})}
        threading.Thread(target=_keep_exchanging, args=[every], name="exchange", daemon=True).start()


def _keep_exchanging(every: Mapping[Chore, float]) -> None:
    last_run = dict.fromkeys(every, time.monotonic())
    failing: set[Chore] = set()
    while True:
        time.sleep(settings.ENGRAM_EXCHANGE_SECONDS)
        for chore, seconds in every.items():
            if time.monotonic() - last_run[chore] >= seconds:
                last_run[chore] = time.monotonic()
                _attempt(chore, failing)


def _attempt(chore: Chore, failing: set[Chore]) -> None:
    try:
        chore()
        failing.discard(chore)
    except Exception:
        if chore not in failing:  # Once for an outage.
            logger.exception("Could not share this process's counts with the database")
        failing.add(chore)
    finally:
        connection.close()
