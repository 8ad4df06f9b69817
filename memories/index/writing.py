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
    from memories.embedding.encoder import Encodings
    from memories.models import Memory

LONGEST_POSTED_PERIOD = 3  # days
_ROWS_PER_INSERT = 32  # The model works on the next ones meanwhile.

# A memory's serial, version, owner, head and terms: all that its postings are made from.
Posted = tuple[int, int, UUID, bytes, bytes]

_POSTINGS = "unnest(%(keys)s::bigint[], %(lots)s::bigint[], %(holders)s::bigint[]) new(key, lot, serial)"
_ADD = f"""
    WITH postings AS (
        INSERT INTO memories_posting (organization_id, key, lot, serial) SELECT %(organization)s, * FROM {_POSTINGS}
    )
    INSERT INTO memories_entry (organization_id, version, folded, memory_id, owner, head, terms, word_bits, embedding)
    SELECT %(organization)s, %(version)s, false, * FROM unnest(
        %(serials)s::bigint[], %(owners)b, %(heads)b, %(terms)b, %(word_bits)b, %(vectors)b::halfvec[])"""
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
    """Embeds texts while their memories are being made. A block that is left early stops the model."""

    def __init__(self, texts: Sequence[str], versions: Sequence[Version] | None = None) -> None:
        self.versions = versions or (versions_to_write() if texts else [])
        self._started = {version: version.encoder.start_texts(texts) for version in self.versions}

    def __enter__(self) -> "HeadStart":
        return self

    def __exit__(self, *failure: object) -> None:
        for encodings in self._started.values():
            encodings.cancel()

    def add(self, memories: Sequence["Memory"]) -> None:
        """Index these memories, whose texts were among those started."""
        for version, encodings in self._started.items():
            encodings.cancel(sparing=(memory.text for memory in memories))
            for start in range(0, len(memories), _ROWS_PER_INSERT):
                _insert(version, memories[start : start + _ROWS_PER_INSERT], encodings)


def add_to_index(memories: Sequence["Memory"], versions: Sequence[Version] | None = None) -> None:
    with HeadStart([memory.text for memory in memories], versions) as index:
        index.add(memories)


def _insert(version: Version, memories: Sequence["Memory"], encodings: "Encodings") -> None:
    encoded = [encodings[memory.text] for memory in memories]
    digests = list(map(digest_of, memories, encoded))
    posted = ((m.serial, version.id, m.owner_id, d.head, d.terms) for m, d in zip(memories, digests, strict=True))
    entries = {
        "organization": current_organization_id(),
        "version": version.id,
        "serials": bigints([memory.serial for memory in memories]),
        "owners": [memory.owner_id for memory in memories],
        "heads": [digest.head for digest in digests],
        "terms": [digest.terms for digest in digests],
        "word_bits": [digest.word_bits for digest in digests],
        "vectors": [halfvec(each.vector) for each in encoded],
    }
    fetch(_ADD, entries | _postings(posted))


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
