"""Adds memories to the index and removes them, in the caller's transaction."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from uuid import UUID

import numpy as np

from accounts.sql import fetch
from accounts.tenancy import current_organization_id
from memories.index.digest import HEAD, TERM, digest_of
from memories.index.keys import EVERY_MEMORY, day_key, posting_keys
from memories.index.literals import bigints, halfvec
from memories.index.versions import Version, active_model, encoder_for, versions_to_write
from memories.language.entities import find_entities

if TYPE_CHECKING:
    from memories.embedding.encoder import Encoded
    from memories.models import Memory

LONGEST_POSTED_PERIOD = 3  # days

# A memory's serial, version, owner, head and terms: all that its postings are made from.
Posted = tuple[int, int, UUID, bytes, bytes]

_POSTINGS = "unnest(%(keys)s::bigint[], %(lots)s::bigint[], %(holders)s::bigint[]) new(key, lot, serial)"
_ADD = f"""
    WITH postings AS (
        INSERT INTO memories_posting (organization_id, key, lot, serial) SELECT %(organization)s, * FROM {_POSTINGS}
    )
    INSERT INTO memories_entry (organization_id, memory_id, version, owner, folded, head, terms, embedding, word_bits)
    VALUES (%(organization)s, %(serial)s, %(version)s, %(owner)s, false,
            %(head)b, %(terms)b, %(embedding)s::halfvec, %(word_bits)b)"""
# Found row by row: without fresh statistics, the planner would rather read all postings for a join.
_REMOVE_POSTINGS = f"""
    DELETE FROM memories_posting WHERE ctid = ANY(ARRAY(
        SELECT (SELECT ctid FROM memories_posting p WHERE (p.key, p.lot, p.serial) = (new.key, new.lot, new.serial))
        FROM {_POSTINGS}))"""


def warm_up() -> None:
    """Load the active model, so that no request waits for it."""
    encoder_for(active_model())
    find_entities("Its lexicon loads on first use.")


class HeadStart:
    """Embeds a lone text while its rows are being written. Many texts keep every core busy as it is."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.versions = versions_to_write() if texts else []
        lone = texts if len(texts) == 1 else []
        self._started = {(v.id, text): v.encoder.start_text(text) for v in self.versions for text in lone}

    def add(self, memories: Sequence["Memory"]) -> None:
        for version in self.versions if memories else ():
            started = self._started.get((version.id, memories[0].text))
            add_to_version(version, memories, [started.result()] if started else None)


def add_to_index(memories: Sequence["Memory"]) -> None:
    HeadStart([memory.text for memory in memories]).add(memories)


def add_to_version(
    version: Version, memories: Sequence["Memory"], encodings: Iterable["Encoded"] | None = None
) -> None:
    encodings = encodings or version.encoder.encode_texts([memory.text for memory in memories])
    for memory, encoded in zip(memories, encodings, strict=True):
        digest = digest_of(memory, encoded)
        entry = {
            "organization": current_organization_id(),
            "serial": memory.serial,
            "version": version.id,
            "owner": memory.owner_id,
            "head": digest.head,
            "terms": digest.terms,
            "embedding": halfvec(encoded.vector),
            "word_bits": digest.word_bits,
        }
        fetch(_ADD, entry | _postings([(memory.serial, version.id, memory.owner_id, digest.head, digest.terms)]))


def remove_from_index(serials: Sequence[int], version: int | None = None) -> None:
    """Remove these memories from one version of the index, or from all."""
    removed = fetch(
        """DELETE FROM memories_entry WHERE memory_id = ANY(%s::bigint[]) AND version = coalesce(%s::int, version)
           RETURNING memory_id, version, owner, head, terms""",
        [bigints(serials), version],
    )
    if removed:
        fetch(_REMOVE_POSTINGS, _postings(removed))


def _postings(entries: Iterable[Posted]) -> dict[str, object]:
    keys: list[int] = []
    lots: list[int] = []
    holders: list[int] = []
    for serial, version, owner, packed_head, terms in entries:
        head = np.frombuffer(packed_head, HEAD)[0]
        posted = {EVERY_MEMORY, *np.frombuffer(terms, TERM)["key"].tolist(), *map(day_key, _days_of(head))}
        keys += posting_keys(version, owner, posted)
        lots += [int(head["lot"])] * len(posted)
        holders += [serial] * len(posted)
    return {"keys": bigints(keys), "lots": bigints(lots), "holders": bigints(holders)}


def _days_of(head: np.void) -> list[int]:
    mentioned = range(round(head["period_start"]), round(head["period_end"]))
    return [int(head["stated"]), *(mentioned if len(mentioned) <= LONGEST_POSTED_PERIOD else ())]
