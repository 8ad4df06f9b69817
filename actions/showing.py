"""How a memory is shown. Its text leaves only through here, where a borrower's limits and the owner's log apply."""

from collections import defaultdict, namedtuple
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.sql import fetch, insert
from actions.base import Reply
from memories.models import Exposure, Tier
from memories.models import Memory as StoredMemory
from memories.strength import activation, unused
from sharing.models import Read
from sharing.places import nameable
from sharing.readable import readable


class Provenance(Reply):
    source: UUID
    channel: str
    refs: list[str]
    start: int
    end: int
    token_label: str
    deriver: str
    # Of a repeated note: the first and the latest that told it.
    sources: list[UUID]
    # From a document: its title, the page or heading, and the words quoted.
    citation: dict[str, Any] | None = None


class Memory(Reply):
    id: UUID
    text: str
    owner: str
    borrowed: bool
    project: str | None
    context: str | None
    exposure: Exposure
    status: StoredMemory.Status
    type: StoredMemory.Type
    polarity: StoredMemory.Polarity
    commitment: StoredMemory.Commitment
    entities: list[str]
    speaker: str | None
    occurred_at: datetime
    stated_at: datetime
    created_at: datetime
    disputed_by: list[UUID]

    # Only where they hold: a hand-off's copy, working memory, an assistant's words.
    snapshot: bool = False
    working: bool = False
    by_assistant: bool = False
    # Only for the owner.
    importance: float | None = None
    activation: float | None = None
    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None
    provenance: Provenance | None = None


_FOR_EVERYONE = "id, text, exposure, status, type, polarity, commitment, entities, occurred_at, stated_at, created_at"
_OTHERS = "serial, owner_id, project_id, context_id, speaker, by_assistant, tier, importance, tags, metadata, channel"
_LOOKED_UP = "disputed_by, original, owner, project, project_owner, context, context_owner, traces, told"
_Row = namedtuple("_Row", f"{_FOR_EVERYONE}, {_OTHERS}, {_LOOKED_UP}")  # type: ignore[misc]
_SHOWN_TO_EVERYONE = _FOR_EVERYONE.split(", ")
_SOURCES_SHOWN = 20
_ROWS = f"""
    SELECT {_FOR_EVERYONE}, {_OTHERS}, disputed_by,
           (SELECT id FROM memories_memory WHERE serial = m.copy_of_id),
           (SELECT name FROM accounts_user WHERE id = m.owner_id),
           (SELECT name FROM memories_project WHERE id = m.project_id),
           (SELECT owner_id FROM memories_project WHERE id = m.project_id),
           (SELECT name FROM memories_context WHERE id = m.context_id),
           (SELECT owner_id FROM memories_context WHERE id = m.context_id),
           (SELECT traces FROM memories_strength WHERE memory_id = m.serial),
           (SELECT json_agg(json_build_array(p.source_id, p.ref, p.start, p.end, p.deriver, p.citation,
                            (SELECT token_label FROM memories_source WHERE id = p.source_id)) ORDER BY p.id)
            FROM memories_provenance p WHERE p.memory_id = m.serial AND m.owner_id = %(reader)s)
    FROM memories_memory m WHERE m.serial = ANY(%(serials)s::bigint[])
"""


def show(actor: Actor, serials: Sequence[int], *, via: str) -> list[Memory]:
    """The memories with these serials, which the caller took from `readable`, in the same order."""
    return [Memory(**fields) for fields in shown_fields(actor, serials, via=via).values()]


def shown_fields(actor: Actor, serials: Sequence[int], *, via: str) -> dict[int, dict[str, Any]]:
    """The fields of `Memory` by serial, for replies that extend it. One erased meanwhile is left out."""
    if not serials:
        return {}
    rows: list[Any] = [_Row(*row) for row in fetch(_ROWS, {"reader": actor.user_id, "serials": list(serials)})]
    places = {(row.project_id, row.project_owner) for row in rows} | {
        (row.context_id, row.context_owner) for row in rows
    }
    known_places, now = nameable(actor, places), timezone.now()
    _log_reads(actor, rows, via)
    by_serial = {row.serial: _fields(actor, row, known_places, now) for row in rows}
    _add_disputes(actor, rows, by_serial)
    return {serial: by_serial[serial] for serial in serials if serial in by_serial}


def _fields(actor: Actor, row: Any, known_places: set[UUID | None], now: datetime) -> dict[str, Any]:
    fields: dict[str, Any] = dict(zip(_SHOWN_TO_EVERYONE, row, strict=False)) | {
        "owner": row.owner,
        "borrowed": row.owner_id != actor.user_id,
        "project": row.project if row.project_id in known_places else None,
        "context": row.context if row.context_id in known_places else None,
        "speaker": row.speaker or None,
        "disputed_by": [],
    }
    if row.tier != Tier.LASTING:
        fields[row.tier] = True
    if row.by_assistant:
        fields["by_assistant"] = True
    if fields["borrowed"]:
        fields["status"] = StoredMemory.Status.ACTIVE  # Whether its owner still uses it is the owner's to know.
    else:
        traces = row.traces or unused(row.created_at)
        fields |= {
            "importance": row.importance,
            "activation": activation(traces, now, locked=row.commitment == StoredMemory.Commitment.LOCKED),
            "tags": row.tags,
            "metadata": row.metadata,
            "provenance": _provenance(row) if row.told else None,
        }
    return fields


def _provenance(row: Any) -> dict[str, Any]:
    source, _, start, end, deriver, citation, token_label = row.told[0]
    sources = list(dict.fromkeys(told[0] for told in row.told))
    return ({"citation": citation} if citation else {}) | {
        "source": source,
        "channel": row.channel,
        "refs": list(dict.fromkeys(told[1] for told in row.told if told[1])),
        "start": start,
        "end": end,
        "token_label": token_label,
        "deriver": deriver,
        "sources": sources[:1] + sources[1:][-_SOURCES_SHOWN:],
    }


def _add_disputes(actor: Actor, rows: Sequence[Any], fields: dict[int, dict[str, Any]]) -> None:
    rivals = {serial for row in rows for serial in row.disputed_by}
    if rivals and Ability.RECALL in actor.abilities:
        ids = dict(readable(actor).memories.filter(serial__in=rivals).values_list("serial", "id"))
        for row in rows:
            fields[row.serial]["disputed_by"] = [ids[serial] for serial in row.disputed_by if serial in ids]


def _log_reads(actor: Actor, rows: Sequence[Any], via: str) -> None:
    if actor.overseer:
        return
    borrowed: dict[UUID, list[UUID]] = defaultdict(list)
    for row in rows:
        if row.owner_id != actor.user_id:
            borrowed[row.owner_id].append(row.original or row.id)
    insert([Read(owner_id=owner, reader_id=actor.user_id, memories=ids, via=via) for owner, ids in borrowed.items()])
