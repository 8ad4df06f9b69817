"""The few notes of an owner's that are most like a given one, at a cost that does not grow with the store."""

from datetime import datetime
from typing import NamedTuple

from accounts.sql import fetch
from memories.index.keys import posting_keys, term_key
from memories.index.literals import bigints
from memories.language.terms import find_terms
from memories.models import Memory

NEAREST = 3
ALIKE_FROM = 0.3
_TERMS = 16
_POSTINGS_PER_TERM = 24
_BY_TERMS = 16
# "I live in Paris" and "I moved to Berlin" share no term, so the latest notes are compared by vector too.
_LATEST = 64


class Neighbour(NamedTuple):
    serial: int
    text: str
    stated_at: datetime
    similarity: float


# A project's fact does not bear on another project's. Home's bear on all.
_NEAREST = f"""
    WITH proposed AS (
        (SELECT serial FROM unnest(%(keys)s::bigint[]) wanted(key), LATERAL (
             SELECT serial, 1.0 / (2 + count(*) OVER ()) AS rarity FROM (
                 SELECT serial FROM memories_posting p WHERE p.key = wanted.key ORDER BY lot LIMIT {_POSTINGS_PER_TERM}
             ) first) posted
         GROUP BY serial ORDER BY sum(rarity) DESC, serial DESC LIMIT {_BY_TERMS})
        UNION
        (SELECT serial FROM memories_memory WHERE owner_id = %(owner)s AND position IS NULL AND tier = 'lasting'
           AND serial < %(serial)s ORDER BY serial DESC LIMIT {_LATEST})
    ), alike AS MATERIALIZED (
        SELECT serial, (SELECT -(embedding <#> (SELECT embedding FROM memories_entry
                                                WHERE memory_id = %(serial)s AND version = %(version)s))
                        FROM memories_entry WHERE memory_id = serial AND version = %(version)s) AS similarity
        FROM proposed WHERE serial < %(serial)s
    )
    SELECT near.serial, m.text, m.stated_at, similarity
    FROM (SELECT * FROM alike WHERE similarity > {ALIKE_FROM} ORDER BY similarity DESC OFFSET 0) near, LATERAL (
        SELECT text, stated_at FROM memories_memory
        WHERE serial = near.serial AND owner_id = %(owner)s AND position IS NULL AND tier = 'lasting'
          AND status <> 'retired' AND coalesce(project_id = %(project)s::uuid, true) OFFSET 0) m
    LIMIT {NEAREST}
"""


def earlier_neighbours(memory: Memory, version: int) -> list[Neighbour]:
    """The likest of the owner's believed notes that were kept before it."""
    terms = list(dict.fromkeys(find_terms(memory.text)))[:_TERMS]
    params = {
        "keys": bigints(posting_keys(version, memory.owner_id, map(term_key, terms))),
        "owner": memory.owner_id,
        "project": memory.project_id,
        "serial": memory.serial,
        "version": version,
    }
    return [Neighbour(*row) for row in fetch(_NEAREST, params)]
