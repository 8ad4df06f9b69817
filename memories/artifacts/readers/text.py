"""Plain text, and the lines of a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from memories.artifacts.readers.document import Block, Document, Unreadable, one_line
from memories.artifacts.readers.formats import as_text

_BULLET = re.compile(r"(?:[-*+•◦▪●\uf0b7]|\d{1,3}[.)]) ")
_SECTION = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}\.? [A-Z][a-z]")
_NARROWEST_WRAP = 60
_WIDEST_WRAP = 160
# Letters differ in width, so a full line can have fewer of them than the longest.
_FULL_SHARE = 0.8


def read(data: bytes) -> Document:
    text = as_text(data)
    if text.startswith("{\\rtf"):
        raise Unreadable("This is an RTF file. Save it as docx, PDF or text.")
    return Document(list(paragraphs(text)))


def paragraphs(text: str, page: int | None = None) -> Iterator[Block]:
    for is_filled, lines in groupby(map(one_line, text.splitlines()), bool):
        for run in _unwrapped(list(lines)) if is_filled else ():
            words = " ".join(run)
            bullet = _BULLET.match(words)
            is_symbol = bullet and not words[0].isdigit()
            yield Block(words[2:] if is_symbol else words, "item" if bullet else "paragraph", page)


def _unwrapped(lines: Sequence[str]) -> Iterator[list[str]]:
    """A line goes on in the next if the next one's first word would not have fitted on it."""
    width = max(_NARROWEST_WRAP, *map(len, lines))
    run = [lines[0]]
    for line in lines[1:]:
        was_full = width <= _WIDEST_WRAP and len(run[-1]) + len(line.partition(" ")[0]) >= width * _FULL_SHARE
        opens_section = _SECTION.match(line) and run[-1].endswith(".")
        if _BULLET.match(line) or opens_section or not (was_full or line[0].islower()):
            yield run
            run = []
        run.append(line)
    yield run
