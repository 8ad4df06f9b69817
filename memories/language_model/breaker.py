"""Keeps callers away from an endpoint that is down or already busy, so that they take the local path at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

FIRST_REST = 30.0
LONGEST_REST = 600.0


class Breaker:
    """One for each process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls = 0
        self._rest = self._resting_until = 0.0

    def admits(self) -> bool:
        # After an outage, one caller finds out whether it is over.
        most = 1 if self._rest else settings.ENGRAM_LANGUAGE_MODEL_CALLS
        return time.monotonic() >= self._resting_until and self._calls < most

    @contextmanager
    def turn(self) -> Iterator[bool]:
        with self._lock:
            admitted = self.admits()
            self._calls += admitted
        try:
            yield admitted
        finally:
            with self._lock:
                self._calls -= admitted

    def failed(self, asked_to_wait: float) -> None:
        if time.monotonic() >= self._resting_until:  # Calls that fail together tell of one outage.
            self._rest = min(max(2 * self._rest, FIRST_REST, asked_to_wait), LONGEST_REST)
            self._resting_until = time.monotonic() + self._rest

    def recovered(self) -> None:
        self._rest = self._resting_until = 0.0


breaker = Breaker()
