"""Rate limits that hold across web processes, at no round trip for a request.

Each process decides from its own memory. In the background it adds what it let through to a shared row, and learns
what the others did. What was let through in between is a debt, so over time the rate is exact.
"""

import hashlib
import math
import threading
import time
from collections import defaultdict

from accounts.errors import Throttled
from accounts.sql import fetch

# A caller that has been quiet may use this many seconds' allowance at once.
BURST_SECONDS = 60
_MOST_KNOWN_TOKENS = 100_000

_SETTLE = """
    INSERT INTO engram_site_allowance AS held (key, whole_at)
    SELECT key, extract(epoch FROM now()) + value FROM unnest(%s::text[], %s::float[]) spent(key, value)
    ORDER BY key
    ON CONFLICT (key) DO UPDATE
    SET whole_at = excluded.whole_at + greatest(held.whole_at - extract(epoch FROM now()), 0)
    RETURNING key, whole_at - extract(epoch FROM now())::float
"""
_FORGET = """
    DELETE FROM engram_site_allowance WHERE key IN (
        SELECT key FROM engram_site_allowance WHERE whole_at < extract(epoch FROM now()) FOR UPDATE SKIP LOCKED)
"""


class TooFast(Throttled):
    def __init__(self, cause: str, wait: float) -> None:
        self.seconds = math.ceil(wait)
        super().__init__(f"{cause} Try again in {self.seconds} s.", code="rate_limited")


class Allowances:
    """A request costs some seconds of its caller's allowance, which comes back at one second a second."""

    def __init__(self) -> None:
        self._whole_at: dict[str, float] = {}
        self._unsettled: dict[str, float] = defaultdict(float)
        self._lock = threading.Lock()

    def wait(self, key: str, per_minute: float) -> float:
        """The seconds until there is room for one more request; none or less if there is now."""
        used = self._whole_at.get(key, 0) - time.monotonic()
        return used + 60 / per_minute - BURST_SECONDS if used > 0 else 0

    def spend(self, key: str, per_minute: float) -> None:
        with self._lock:
            self._whole_at[key] = max(self._whole_at.get(key, 0), time.monotonic()) + 60 / per_minute
            self._unsettled[key] += 60 / per_minute

    def settle(self) -> None:
        """If the database is away, this process goes on limiting by its own count."""
        with self._lock:
            spent, self._unsettled = self._unsettled, defaultdict(float)
            now = time.monotonic()
            self._whole_at = {key: whole_at for key, whole_at in self._whole_at.items() if whole_at > now}
        if not spent:
            return
        shared = fetch(_SETTLE, [list(spent), list(spent.values())])
        with self._lock:
            now = time.monotonic()
            self._whole_at.update({key: now + used + self._unsettled.get(key, 0) for key, used in shared})


def forget_whole_allowances() -> None:
    fetch(_FORGET)


class Limits:
    """Requests by token, and failed authentications by address. A rate of 0 is no limit."""

    def __init__(self, requests_per_minute: int, failures_per_minute: int) -> None:
        self.requests, self.failures = requests_per_minute, failures_per_minute
        self.allowances = Allowances()
        self._known: set[str] = set()

    def admit(self, secret: str, address: str) -> str:
        """Count a request or refuse it. Returns the name under which its outcome is to be reported."""
        token = _key(secret)
        # Many callers may share an address, and the failures of one must not stop those whose tokens work.
        if self.failures and token not in self._known:
            for key, rate in self._failure_rates(token, address):
                if (wait := self.allowances.wait(key, rate)) > 0:
                    raise TooFast("Too many requests from this address had no valid token.", wait)
        if self.requests and secret:
            if (wait := self.allowances.wait(token, self.requests)) > 0:
                raise TooFast(f"A token may make {self.requests} requests a minute.", wait)
            self.allowances.spend(token, self.requests)
        return token

    def authenticated(self, token: str) -> None:
        if len(self._known) >= _MOST_KNOWN_TOKENS:
            self._known.clear()
        self._known.add(token)

    def failed(self, token: str, address: str) -> None:
        self._known.discard(token)
        for key, rate in self._failure_rates(token, address) if self.failures else ():
            self.allowances.spend(key, rate)

    def _failure_rates(self, token: str, address: str) -> list[tuple[str, float]]:
        # One client that is stuck on a dead token uses only half of what its address may.
        return [(_key(f"\n{address}"), self.failures), (_key(f"\n{address}\n{token}"), self.failures / 2)]


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
