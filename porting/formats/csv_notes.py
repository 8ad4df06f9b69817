"""Notes as a spreadsheet saves them: with any of the usual separators, and perhaps a title above the header."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from porting.formats.columns import KNOWN, TEXT, Notes, plain_name
from porting.formats.file import MAX_RECORD, File
from porting.formats.skipping import Row, Skip
from porting.records import Record

NAME = "CSV"
_SEPARATORS = "|\t;,"
_LINES_SEARCHED = 20
_LONGEST_HEADER = 10_000

# Past its limit the reader would go on in the middle of a cell.
csv.field_size_limit(MAX_RECORD)


class _Header(NamedTuple):
    """Of two candidates, the greater is the likelier."""

    known: int
    filled: int
    line: int
    preference: int
    names: list[str]


def recognize(file: File) -> bool:
    header = None if file.is_named_markdown or file.keys else _header(file)
    # A line of prose can be the word "Notes" too.
    return bool(header and (header.filled > 1 or header.line == 0 or file.name.lower().endswith((".csv", ".tsv"))))


def read(file: File) -> Iterator[Record]:
    return iter(Notes(file, _rows))


def _header(file: File) -> _Header | None:
    candidates = []
    for number, line in enumerate(file.head.split("\n", _LINES_SEARCHED)[:_LINES_SEARCHED]):
        for preference, separator in enumerate(_SEPARATORS):
            with suppress(csv.Error):
                names = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True), [])
                plain = set(map(plain_name, names)) - {""}
                if not plain.isdisjoint(TEXT) and not line.startswith(("#", "|")):
                    candidates.append(_Header(len(plain & KNOWN), len(plain), number, preference, names))
    # A row with a cell that says "note" has as many cells as its header.
    return max(candidates, key=lambda c: (c.known, c.filled, c.line * (-1 if c.filled > 1 else 1), c), default=None)


def _rows(file: File) -> Iterator[Row]:
    header = _header(file)
    assert header, "Only a file that was recognized is read."
    separator, names = _SEPARATORS[header.preference], list(_distinct(header.names))
    with file.text() as text:
        lines = islice(iter(lambda: text.readline(MAX_RECORD), ""), header.line + 1, None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            first = header.line + reader.line_num + 2
            try:
                cells = next(reader, None)
            except csv.Error:
                last = header.line + reader.line_num + 1
                yield f"lines {first} to {last}", Skip("A quotation mark is not closed, or not doubled inside a cell.")
                continue
            if cells is None:
                return
            if any(map(str.strip, cells)) and cells not in (header.names, ["```"]):
                yield f"line {first}", _fields(names, cells, separator)


def _distinct(names: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for number, name in enumerate(map(plain_name, names), start=1):
        yield f"{name or 'column'}_{number}" if not name or name in seen else name
        seen.add(name)


def _fields(names: list[str], cells: list[str], separator: str) -> dict[str, str] | Skip:
    if len(names) == 1:
        return {names[0]: f"{separator} ".join(filter(None, cells))}
    if any(map(str.strip, cells[len(names) :])):
        return Skip("The row has more cells than the header. Put quotation marks around a cell that holds a separator.")
    return dict(zip(names, cells, strict=False))
