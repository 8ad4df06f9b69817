"""Notes from named columns or fields, as CSV and JSON Lines both have them."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any

from porting.formats.file import File, Refused
from porting.formats.skipping import Row, Skip, each
from porting.formats.times import AmbiguousDate, order_shown_by, read_time
from porting.records import CHOICES, Note, Record

# In each, the first that is filled counts.
TEXT = ("text", "note", "memory", "content", "statement", "body", "fact", "notes", "note_text")
TIME = (
    *("occurred_at", "created_at", "date", "created", "timestamp", "datetime", "date_time", "at", "when", "time"),
    *("date_created", "created_on", "created_time", "creation_date", "updated_at", "updated"),
)
TAGS = ("tags", "tag", "labels", "categories")
KNOWN = {*TEXT, *TIME, *TAGS, *CHOICES, "title", "id"}

_LONGEST_NAME = 100
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?", re.IGNORECASE)


def plain_name(name: str) -> str:
    """One name for "Created At", "createdAt" and "CREATED_AT"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST_NAME])
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


class Notes:
    def __init__(self, file: File, rows: Callable[[File], Iterable[Row]]) -> None:
        self.file, self.rows = file, rows

    def __iter__(self) -> Iterator[Record]:
        return each(self.rows(self.file), self._note)

    def _note(self, row: Any, where: str) -> Iterator[Note]:
        fields = _filled(row)
        if (text := _take(fields, TEXT)) is None:
            raise Skip("It has no text.")
        text = str(text) if isinstance(text, int | float) else text.strip()
        title = str(fields.pop("title", "")).strip()
        is_event_time = "occurred_at" in fields
        at = self._time(_take_time(fields), where)
        traits = {name: fields.pop(name) for name in CHOICES if str(fields.get(name, "")).lower() in CHOICES[name]}
        traits |= {"tags": _take(fields, TAGS), "occurred_at": at if is_event_time else None}
        given = fields.pop("metadata") if isinstance(fields.get("metadata"), dict) else {}
        traits["metadata"] = fields | given
        # The same words on another day tell of another event.
        identity = str(at.timestamp()) if at else ""
        yield Note(text if title in text else f"{title}: {text}", at, identity, traits, where=where)

    def _time(self, value: object, where: str) -> datetime | None:
        try:
            return read_time(value, self.file.date_order)
        except AmbiguousDate as doubt:
            if len(self._orders) != 1:
                raise Refused(
                    f"The date {doubt.value} in {where} could have the day or the month first. "
                    "Import it again with the date order set to dmy or mdy, or write dates like 2024-03-31."
                ) from None
            return read_time(value, *self._orders)

    @cached_property
    def _orders(self) -> set[str]:
        """What the file's other dates show."""
        rows = (row for _, row in self.rows(self.file) if isinstance(row, dict))
        return {order_shown_by(_take_time(_filled(row))) for row in rows} - {""}


def _filled(row: dict[str, Any]) -> dict[str, Any]:
    cells = ((name, value.strip() if isinstance(value, str) else value) for name, value in row.items())
    return {plain_name(name): value for name, value in cells if value not in (None, "")}


def _take(fields: dict[str, Any], names: Iterable[str]) -> Any:
    return next((fields.pop(name) for name in names if name in fields), None)


def _take_time(fields: dict[str, Any]) -> Any:
    clock = fields.pop("time") if "date" in fields and _CLOCK.fullmatch(str(fields.get("time"))) else None
    return f"{fields.pop('date')} {clock}" if clock else _take(fields, TIME)
