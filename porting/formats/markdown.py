"""Markdown files, cut into notes as a document is. Front matter may give a date and tags."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from memories.artifacts.cutting import cut
from memories.artifacts.readers import markdown
from memories.artifacts.readers.document import MAX_CHARACTERS, Block, Document, Unreadable
from porting.formats.file import File
from porting.formats.skipping import Skip
from porting.formats.times import read_time, time_if_any
from porting.formats.yaml_values import Yaml
from porting.records import Note, Record, Remark
from porting.repair import repaired_text

NAME = "Markdown"
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_HEADING = re.compile(r"\s*+#{1,6} \S")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?([^\[\]|\n]++)\]\]")


def recognize(file: File) -> bool:
    # Scripts and settings start with "# " too.
    may_be_prose = PurePosixPath(file.name).suffix.lower() in ("", ".txt", ".text")
    looks_so = may_be_prose and (_HEADING.match(file.head) or _FRONT_MATTER.match(file.head))
    return bool(file.head.strip() and (file.is_named_markdown or looks_so))


def read(file: File) -> Iterator[Record]:
    text, remarks = repaired_text(file.whole_text(MAX_CHARACTERS))
    yield from remarks
    front, body = _split(text)
    try:
        dated = read_time(front.get("date") or front.get("created") or front.get("created_at"), file.date_order)
    except Skip as skip:
        dated = None
        yield Remark("repaired", f"{skip.reason} The file's name or time is used.", f"front matter ({skip.value})")
    dated = dated or _day_in_name(file)
    traits = {"tags": front.get("tags"), "metadata": {"file": file.name}}
    blocks = markdown.read(body.encode()).blocks if body.strip() else []
    heading = [Block(str(front["title"]), "heading")] if front.get("title") and blocks else []
    # With no title, a short piece takes the first heading along like any other.
    for piece in cut(Document([*heading, *map(_without_links, blocks)])):
        words = f"{piece.lead} {piece.quote}".lstrip(" ")
        yield Note(words, dated or file.modified, str(dated.timestamp()) if dated else "", traits)


def _split(text: str) -> tuple[dict[str, Any], str]:
    if found := _FRONT_MATTER.match(text):
        with suppress(Unreadable):
            if isinstance(fields := Yaml(found[1]).first_document(), dict):
                return {name.lower(): value for name, value in fields.items()}, text[found.end() :]
    return {}, text


def _day_in_name(file: File) -> datetime | None:
    day = _DAY.match(PurePosixPath(file.name).name)
    return time_if_any(day and day[0])


def _without_links(block: Block) -> Block:
    return block if block.kind == "code" else Block(_WIKI_LINK.sub(r"\1", block.text), block.kind)
