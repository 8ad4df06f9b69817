"""How many memories fall on each day, month or year."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from typing import Literal
from uuid import UUID

from accounts.sql import fetch
from sharing.readable import Readable

Grain = Literal["day", "month", "year"]
# Each day on which something happened, whether the memories are the reader's own, and how many they are.
Days = list[tuple[date, bool, int]]

_DAY = timedelta(days=1)
_MOST_DAYS = 62
_MOST_MONTHS = 72

# Owner by owner, so that each count is read from an index alone.
_BY_DAY = """
    SELECT (day AT TIME ZONE 'UTC')::date, owner.id = %(me)s, memories
    FROM unnest(%(owners)s::uuid[]) owner(id), LATERAL (
        SELECT date_bin('1 day', occurred_at, '2000-01-01Z') AS day, count(*) AS memories FROM memories_memory m
        WHERE m.owner_id = owner.id AND {readable} GROUP BY 1) counted"""


def count_by_day(allowed: Readable, reader: UUID) -> Days:
    params = allowed.params | {"me": reader, "owners": list(allowed.owners)}
    return fetch(_BY_DAY.format(readable=allowed.where("m")), params)


def grain_for(first: date, last: date) -> Grain:
    if (last - first).days < _MOST_DAYS:
        return "day"
    return "month" if (last.year - first.year) * 12 + last.month - first.month < _MOST_MONTHS else "year"


def start_of(day: date, grain: Grain) -> date:
    return {"day": day, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}[grain]


def end_of(day: date, grain: Grain) -> date:
    if grain == "month":
        return (day.replace(day=28) + 4 * _DAY).replace(day=1) - _DAY
    return day.replace(month=12, day=31) if grain == "year" else day


def starts(first: date, last: date, grain: Grain, filled: Collection[date]) -> Iterator[date]:
    """Empty years are left out, since one memory of 1066 would bring a thousand."""
    if grain == "year":
        yield from sorted(filled)
        return
    while first <= last:
        yield start_of(first, grain)
        first = end_of(first, grain) + _DAY
