"""What was deleted does not come back with an import. What was only undone may."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from accounts.sql import fetch, insert
from memories.language.statements import fingerprint, split_statements
from porting.keys import key_of
from porting.models import Tombstone

_undoing = ContextVar("undoing", default=False)


@contextmanager
def leaving_no_tombstones() -> Iterator[None]:
    marker = _undoing.set(True)
    try:
        yield
    finally:
        _undoing.reset(marker)


def mark_deleted(*, serials: Sequence[int], **signal: Any) -> None:
    if not _undoing.get():
        lasting = "SELECT owner_id, text FROM memories_memory WHERE serial = ANY(%s::bigint[]) AND tier = 'lasting'"
        insert([Tombstone(owner_id=owner, key=_key(owner, text)) for owner, text in fetch(lasting, [list(serials)])])


def deleted_among(owner_id: UUID, texts: Iterable[str]) -> set[str]:
    """Those of these texts that were a memory of the owner's, which was deleted."""
    keys = {text: _key(owner_id, text) for text in texts}
    found = set(fetch("SELECT key FROM porting_tombstone WHERE key = ANY(%s::bigint[])", [list(keys.values())]))
    return {text for text, key in keys.items() if (key,) in found}


def without_deleted(owner_id: UUID, texts: Sequence[str]) -> list[str]:
    """Each text, less the statements in it that the owner deleted."""
    if not Tombstone.objects.filter(owner=owner_id).exists():
        return list(texts)
    split = [split_statements(text) for text in texts]
    deleted = deleted_among(owner_id, (statement.text for statements in split for statement in statements))
    return [
        "\n\n".join(statement.text for statement in statements if statement.text not in deleted)
        if any(statement.text in deleted for statement in statements)
        else text
        for text, statements in zip(texts, split, strict=True)
    ]


def _key(owner_id: UUID, text: str) -> int:
    return key_of(owner_id, fingerprint(text))
