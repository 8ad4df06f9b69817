"""The archive's parts as one JSON document, with the caller's audit events, for an application to hand to its user."""

import base64
from collections.abc import Iterable, Iterator
from typing import Any

from accounts.models import AuditEvent
from porting.archive.gathering import FILE, Fields, rows_of
from porting.archive.reach import Reach
from porting.archive.rows import PARTS
from porting.archive.writing import as_json, opened

# A multiple of three, so that the blocks' base64 can be joined.
_BLOCK_BYTES = 3 * 2**18


def document_of(reach: Reach) -> Iterator[bytes]:
    events = AuditEvent.objects.filter(actor=reach.actor.user_id).order_by("id")
    yield f'{{"subject":{as_json(reach.actor.name)}'.encode()
    for part in PARTS:
        yield from _list(part, rows_of(reach, part))
    yield from _list("events", events.values("verb", "subject", "token_label", "at").iterator())
    yield b"}"


def _list(name: str, rows: Iterable[Any]) -> Iterator[bytes]:
    yield f',"{name}":['.encode()
    for number, row in enumerate(rows):
        yield b"," * bool(number)
        yield from _with_bytes(row) if FILE in row else [as_json(row).encode()]
    yield b"]"


def _with_bytes(row: Fields) -> Iterator[bytes]:
    if (content := opened(row)) is None:
        yield as_json(row | {"base64": None}).encode()
        return
    with content:
        yield as_json(row).removesuffix("}").encode() + b',"base64":"'
        while block := content.read(_BLOCK_BYTES):
            yield base64.b64encode(block)
        yield b'"}'
