"""Arithmetic on runs of whole days. Past the calendar's ends these raise ValueError or OverflowError."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

DAYS_IN = {"day": 1, "night": 1, "week": 7, "weekend": 7, "fortnight": 14, "month": 30, "quarter": 91, "year": 365}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Span(NamedTuple):
    start: date
    end: date  # Exclusive.

    @property
    def length(self) -> int:
        return (self.end - self.start).days


def days(start: date, count: int = 1) -> Span:
    return Span(start, start + timedelta(count))


def months(year: int, month: int, count: int = 1) -> Span:
    """`month` may run over: month 13 is January of the next year."""
    first, last = divmod(year * 12 + month - 1, 12), divmod(year * 12 + month - 1 + count, 12)
    return Span(date(first[0], first[1] + 1, 1), date(last[0], last[1] + 1, 1))


def calendar_unit(day: date, unit: str, steps: int) -> Span:
    """The day, week, weekend, month, quarter or year that lies `steps` from the one around `day`."""
    if size := _MONTHS_IN.get(unit):
        return months(day.year, day.month - (day.month - 1) % size + steps * size, size)
    moved = day + timedelta(steps * DAYS_IN[unit])
    if DAYS_IN[unit] == 1:
        return days(moved)
    monday = moved - timedelta(moved.weekday())
    return days(monday + timedelta(5), 2) if unit == "weekend" else days(monday, 7)


def weekday_from(day: date, weekday: int, direction: int) -> Span:
    """The first such weekday after `day` (direction 1) or before it (-1)."""
    return days(day + timedelta(direction * ((direction * (weekday - day.weekday())) % 7 or 7)))


def share(span: Span, index: int, of: int) -> Span:
    """One of `of` about equal parts of `span`, counted from 0."""
    first = span.length * index // of
    return days(span.start + timedelta(first), max(1, span.length * (index + 1) // of - first))


def possible(make: Callable[[int], Span], choices: range) -> list[Span]:
    spans = []
    for choice in choices:
        with suppress(ValueError, OverflowError):
            spans.append(make(choice))
    return spans


def nearest(spans: list[Span], day: date, direction: int) -> list[Span]:
    """The one of `spans` closest to `day`: not yet over (direction 1), already begun (-1), or either (0)."""
    fitting = [span for span in spans if not direction or (span.end > day if direction > 0 else span.start <= day)]
    return sorted(fitting, key=lambda span: max(span.start - day, day - span.end + timedelta(1)))[:1]
