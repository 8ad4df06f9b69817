"""PLUR's engrams.yaml. Every field but the statement and tags is kept under `plur` in the metadata, for export."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from porting.formats.file import MAX_RECORD, File
from porting.formats.skipping import each
from porting.formats.times import read_time, time_if_any
from porting.formats.yaml_values import Yaml
from porting.records import Note, Record, Remark
from porting.repair import repaired_text

NAME = "PLUR"
_ENGRAMS = re.compile(r"""^["']?engrams["']?[ \t]*:""", re.MULTILINE)
_BARE_LIST = re.compile(r"^- id:.*+\n(?: .*+\n){0,50}?  statement:", re.MULTILINE)
_POLARITIES = {"do": "directive", "dont": "constraint", "don't": "constraint"}


def recognize(file: File) -> bool:
    is_yaml = not file.is_named_markdown and (_ENGRAMS.search(file.head) or _BARE_LIST.search(file.head))
    return "engrams" in file.keys or bool(is_yaml)


def read(file: File) -> Iterator[Record]:
    text, remarks = repaired_text(file.whole_text(MAX_RECORD))
    yield from remarks
    yield from each(Yaml(text).items_under("engrams"), partial(_note, date_order=file.date_order))


def _note(fields: Any, where: str, date_order: str) -> Iterator[Record]:
    status = str(fields.get("status")).lower()
    if status == "candidate" or fields.get("commitment") == "draft":
        yield Remark("left_out", "Candidates and drafts, which nobody has accepted.", where)
        return
    # What Engram's own export adds.
    own = fields.get("engram") or {}
    kept = {name: value for name, value in fields.items() if name not in ("statement", "tags", "engram")}
    polarity = str(fields.get("polarity")).lower()
    traits = {
        "type": own.get("type") or fields.get("type"),
        "polarity": _POLARITIES.get(polarity, polarity) if fields.get("polarity") else own.get("polarity"),
        "commitment": "locked" if fields.get("pinned") is True else fields.get("commitment"),
        "tags": fields.get("tags"),
        "metadata": {**(own.get("metadata") or {}), "plur": kept},
        "occurred_at": time_if_any(own.get("occurred_at")),
        "by_assistant": own.get("by_assistant"),
    }
    at = read_time((fields.get("temporal") or {}).get("learned_at") or fields.get("created_at"), date_order)
    yield Note(fields["statement"], at, str(fields.get("id", "")), traits, status == "retired", where)
