"""Counting for the metrics. A process counts in memory, and adds its counts to the database's in the background.

So any web process can report on all processes, on every machine, and a restart resets nothing.
"""

import json
import threading
from bisect import bisect_left
from collections import defaultdict

from accounts.sql import fetch

# The upper bounds of the buckets of every histogram, in seconds. One more bucket takes the rest.
BOUNDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0)
SUM = "sum"

Series = tuple[str | int, ...]

_ADD = """
    INSERT INTO engram_site_tally AS held (series, value)
    SELECT * FROM unnest(%s::text[], %s::float[]) ORDER BY 1
    ON CONFLICT (series) DO UPDATE SET value = held.value + excluded.value
"""

_unsaved: dict[Series, float] = defaultdict(float)
_lock = threading.Lock()


def count(series: Series, amount: float = 1) -> None:
    """A series is a metric's name and the values of its labels. No value may be of a caller's choosing."""
    with _lock:
        _unsaved[series] += amount


def observe(series: Series, seconds: float) -> None:
    with _lock:
        _unsaved[*series, bisect_left(BOUNDS, seconds)] += 1
        _unsaved[*series, SUM] += seconds


def save_tallies() -> None:
    with _lock:
        taken = dict(_unsaved)
        _unsaved.clear()
    try:
        if taken:
            fetch(_ADD, [[json.dumps(series) for series in taken], list(taken.values())])
    except Exception:
        for series, amount in taken.items():
            count(series, amount)
        raise


def saved_tallies() -> dict[Series, float]:
    rows = fetch("SELECT series, value FROM engram_site_tally ORDER BY series")
    return {tuple(json.loads(series)): value for series, value in rows}
