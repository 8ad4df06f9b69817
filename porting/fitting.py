"""Fitting a format's records to what can be kept, in pieces that each make a short step."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

import orjson

from porting.formats.skipping import Skip
from porting.records import CHOICES, Conversation, Message, Note, Record, Remark
from porting.repair import Repairs

MAX_NOTE = 100_000
MAX_METADATA_BYTES = 65_536
MAX_TAGS, LONGEST_TAG = 32, 100
MESSAGES_PER_PIECE = 64
CHARACTERS_PER_PIECE = 30_000
_LONGEST_REF, _LONGEST_TITLE = 200, 120


def fit(record: Conversation | Note, where: str) -> Iterator[Record]:
    repairs = Repairs()
    if isinstance(record, Note):
        yield from _note(record, repairs)
    else:
        title = " ".join(repairs.text(str(record.title)).split())[:_LONGEST_TITLE]
        plain = replace(record, identity=ascii(record.identity), title=title, where=Repairs().text(where))
        messages = list(_messages(record, repairs))
        yield from (replace(plain, messages=piece) for piece in _pieces(messages))
    yield from repairs.remarks(where)


def _note(note: Note, repairs: Repairs) -> Iterator[Record]:
    text = _plain(repairs.text(note.text))
    if not text:
        raise Skip("It has no text.")
    if len(text) > MAX_NOTE:
        raise Skip(f"A note has at most {MAX_NOTE:,} characters. Upload this one as a document.")
    traits = repairs.value({name: value for name, value in note.traits.items() if value})
    for name, choices in CHOICES.items():
        if (chosen := str(traits.pop(name, "")).strip().lower()) in choices:
            traits[name] = chosen
    if "by_assistant" in traits:
        traits["by_assistant"] = True
    if "tags" in traits:
        tags = _tags(traits["tags"])
        traits["tags"] = [tag[:LONGEST_TAG] for tag in tags[:MAX_TAGS]]
        if traits["tags"] != tags:
            yield Remark("repaired", f"Tags were cut to {MAX_TAGS}, of {LONGEST_TAG} characters each.", note.where)
    if len(orjson.dumps(traits.get("metadata"))) > MAX_METADATA_BYTES:
        del traits["metadata"]
        yield Remark("repaired", f"Metadata of more than {MAX_METADATA_BYTES:,} bytes was dropped.", note.where)
    yield replace(note, text=text, identity=ascii(note.identity), traits=traits, where="")


def _tags(given: Any) -> list[str]:
    tags = given if isinstance(given, list) else re.split(r"[,;|]|\s(?=#)", str(given).strip("[]"))
    return list(dict.fromkeys(filter(None, (str(tag).strip(" \"'").removeprefix("#") for tag in tags if tag))))


def _messages(conversation: Conversation, repairs: Repairs) -> Iterator[Message]:
    """Each gets a time, if any is known, and an identity that a later export will give it again."""
    at = conversation.began or next((message.at for message in conversation.messages if message.at), None)
    said: Counter[str] = Counter()
    for message in conversation.messages:
        at, ref = message.at or at, repairs.text(str(message.ref))[:_LONGEST_REF]
        # A conversation that is resumed or branched copies its messages, ids and times included.
        identity = message.identity or ascii([ref, _seconds(at), "" if ref and at else conversation.identity])
        for text in _parts(_plain(repairs.text(message.text))):
            if not ref and not message.identity:
                said[text] += 1
            yield Message(message.role, text, at, ref, f"{identity}{said[text]}")


def _seconds(at: datetime | None) -> int | None:
    return int(at.timestamp()) if at else None


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\ufeff", "").strip()


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + CHARACTERS_PER_PIECE
        if end < len(text):
            gaps = (text.rfind(gap, start + CHARACTERS_PER_PIECE // 2, end) for gap in ("\n\n", "\n", " "))
            end = next((gap for gap in gaps if gap > 0), end)
        if part := text[start:end].strip():
            yield part
        start = end


def _pieces(messages: list[Message]) -> Iterator[list[Message]]:
    piece: list[Message] = []
    length = 0
    for message in messages:
        if len(piece) == MESSAGES_PER_PIECE or length + len(message.text) > CHARACTERS_PER_PIECE:
            yield piece
            piece, length = [], 0
        piece.append(message)
        length += len(message.text)
    if piece:
        yield piece
