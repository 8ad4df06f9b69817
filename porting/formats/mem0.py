"""What mem0's `get_all` returns. Its ids of users and agents are kept as metadata, and choose nothing."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import each
from porting.formats.times import read_time
from porting.records import Note, Record

NAME = "mem0"
_MARKS = ("created_at", "updated_at", "user_id", "agent_id", "run_id", "hash", "categories")
_READ = ("memory", "metadata", "categories", "created_at", "hash")


def recognize(file: File) -> bool:
    return {"id", "memory"} <= file.keys and not file.keys.isdisjoint(_MARKS)


def read(file: File) -> Iterator[Record]:
    return each(json_rows(file), partial(_note, date_order=file.date_order))


def _note(fields: Any, where: str, date_order: str) -> Iterator[Note]:
    others = {name: value for name, value in fields.items() if name not in _READ and value is not None}
    traits = {
        "tags": fields.get("categories") or fields.get("tags"),
        "metadata": {**(fields.get("metadata") or {}), "mem0": others},
        "by_assistant": fields.get("role") == "assistant",
    }
    at = read_time(fields.get("created_at") or fields.get("updated_at"), date_order)
    yield Note(fields["memory"], at, str(fields.get("id", "")), traits, where=where)
