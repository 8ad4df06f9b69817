"""Gemini's MyActivity.json from Google Takeout: prompts and answers, with no conversation to hold them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from memories.artifacts.readers.document import Unreadable
from memories.artifacts.readers.html import read_markup
from porting.formats.chats import joined, left_out
from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import Skip, each
from porting.formats.times import read_time
from porting.records import Conversation, Message, Record, Remark
from porting.repair import encodable

NAME = "Gemini"
# A longer pause starts another conversation.
_PAUSE = timedelta(minutes=30)
# "Prompted", in the account's language. Elsewhere Google ends it with a colon or a no-break space.
_PROMPTED = re.compile(r"(?:Prompted|Eingegebener Prompt:|Hiciste la petición|Has hecho la petición)\s+")
_ANY_PREFIX = re.compile(r"[^\s:：]{1,20}(?: [^\s:：]{1,20}){0,3}(?:\s?:\s|：|\xa0)\s*")
_TAKEOUT_PAGE = re.compile(r"mdl-(?:grid|typography|cell)")


class _Turn(NamedTuple):
    at: datetime
    prompt: str
    answer: str


def recognize(file: File) -> bool:
    if file.head.lstrip().startswith("<") and _TAKEOUT_PAGE.search(file.head):
        raise Unreadable(
            "This is Google Takeout's HTML. Export it again as JSON: at takeout.google.com choose My Activity, "
            "then Multiple formats, and set Activity records to JSON."
        )
    return {"title", "time"} <= file.keys and bool(file.keys & {"header", "products", "safeHtmlItem"})


def read(file: File) -> Iterator[Record]:
    turns = []
    for item in each(json_rows(file), _turn):
        if isinstance(item, Remark):
            yield item
        else:
            turns.append(item)
    for sitting in _sittings(sorted(turns, key=lambda turn: turn.at)):
        messages = [
            message
            for at, prompt, answer in sitting
            for message in (
                Message("user", prompt, at, identity=str(at.timestamp())),
                Message("assistant", answer, at, identity=str(at.timestamp())),
            )
        ]
        yield Conversation(str(sitting[0].at.timestamp()), NAME, "", messages)


def _sittings(turns: list[_Turn]) -> list[list[_Turn]]:
    sittings: list[list[_Turn]] = []
    for turn in turns:
        if not sittings or turn.at - sittings[-1][-1].at > _PAUSE:
            sittings.append([])
        sittings[-1].append(turn)
    return sittings


def _turn(entry: Any, where: str) -> Iterator[_Turn | Remark]:
    title, answers = entry["title"].strip(), entry.get("safeHtmlItem") or []
    product = str([entry.get("header", NAME), entry.get("products")])
    prefix = _PROMPTED.match(title)
    if not re.search("gemini|bard", product, re.IGNORECASE) or not (prefix or answers):
        yield from left_out("Activity other than prompts to Gemini.")
        return
    if not (at := read_time(entry.get("time"))):
        raise Skip("It has no time.")
    prefix = prefix or _ANY_PREFIX.match(title)
    yield _Turn(at, title[prefix.end() if prefix else 0 :], joined(_words(answer["html"]) for answer in answers))


def _words(html: str) -> str:
    try:
        blocks = [block for block in read_markup(encodable(html)).blocks if block.text]
    except Unreadable as cause:
        raise Skip(str(cause)) from None
    return "".join(f"\n- {block.text}" if block.kind == "item" else f"\n\n{block.text}" for block in blocks)
