"""One bad record is reported, and never sinks its file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from porting.records import Remark

Parsed = TypeVar("Parsed")
# A record's place in its file, and its fields. A reader that could not get at them gives a `Skip`.
Row = tuple[str, Any]

_LONGEST_VALUE = 40


class Skip(Exception):
    def __init__(self, reason: str, value: object = "") -> None:
        self.reason, self.value = reason, str(value)[:_LONGEST_VALUE]

    def remark(self, where: str) -> Remark:
        return Remark("skipped", self.reason, f"{where} ({self.value})" if self.value else where)


def each(rows: Iterable[Row], parse: Callable[[Any, str], Iterable[Parsed]]) -> Iterator[Parsed | Remark]:
    """A parser reads a record as its format has it. Whatever another shape makes it raise skips that record."""
    for where, fields in rows:
        try:
            if isinstance(fields, Skip):
                raise fields
            parsed = list(parse(fields, where))
        except Skip as skip:
            yield skip.remark(where)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            yield Remark("skipped", "It lacks a field of its format, or holds the wrong kind of value in one.", where)
        else:
            yield from parsed
