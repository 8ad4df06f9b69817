"""Reads a pool from the index: a small store whole, and of a large one the candidates and their surroundings."""

from collections.abc import Collection
from itertools import repeat

import numpy as np

from memories.index.literals import bigints
from recall.entries import entries_of
from recall.pool import FOUND, Pool
from recall.scope import Scope

SMALL_STORE = 2000  # memories
SURROUNDINGS = 3  # messages on each side

# A row for each memory would cost Python ten times as much as one string of bytes.
_PACKED = """coalesce(string_agg(int8send(serial) || int8send(original) || float4send(standing)
                                 || boolsend(is_linked) || xidsend(stamp), NULL), '')"""
_CHOSEN = np.dtype([*FOUND.newbyteorder(">").descr, ("stamp", ">u4")])


def whole_store(scope: Scope) -> Pool | None:
    """Every memory in scope, unless there are too many."""
    in_scope = f"FROM memories_memory m WHERE {scope.condition}"
    ((packed,),) = scope.fetch(
        f"""SELECT CASE WHEN NOT EXISTS (SELECT {in_scope} OFFSET {SMALL_STORE})
                        THEN (SELECT {_PACKED} FROM (SELECT {_columns(scope)} {in_scope}) chosen) END"""
    )
    return None if packed is None else _pool_of(scope, packed)


def some_of_store(
    scope: Scope, serials: Collection[int], surrounded: Collection[int], known: Collection[int] = ()
) -> Pool:
    """These memories, and the messages around those that are to be `surrounded`, less those already `known`."""
    ((packed,),) = scope.fetch(
        f"""SELECT {_PACKED} FROM (
                SELECT m.* FROM unnest(%(serials)s::bigint[]) wanted, LATERAL (
                    SELECT {_columns(scope)} FROM memories_memory m
                    WHERE m.serial = wanted AND {scope.condition} OFFSET 0) m
                UNION
                SELECT around.* FROM unnest(%(surrounded)s::bigint[]) wanted,
                    LATERAL (SELECT context_id, owner_id, position FROM memories_memory
                             WHERE serial = wanted AND position IS NOT NULL OFFSET 0) centre,
                    LATERAL (({_beside(scope, "<", "DESC")}) UNION ALL ({_beside(scope, ">", "ASC")})) around
            ) found WHERE serial NOT IN (SELECT unnest(%(known)s::bigint[]))""",
        serials=bigints(list(serials)),
        surrounded=bigints(list(surrounded)),
        known=bigints(list(known)),
    )
    return _pool_of(scope, packed)


def _beside(scope: Scope, side: str, order: str) -> str:
    return f"""
        SELECT {_columns(scope)} FROM memories_memory m
        WHERE m.context_id = centre.context_id AND m.owner_id = centre.owner_id AND m.position {side} centre.position
          AND ({scope.condition}) IS TRUE
        ORDER BY m.position {order} LIMIT {SURROUNDINGS}"""


def _columns(scope: Scope) -> str:
    return f"""m.serial, coalesce(m.copy_of_id, m.serial) AS original, ({scope.standing})::real AS standing,
               m.disputed_by <> '{{}}' OR m.promoted_to IS NOT NULL AS is_linked, m.xmin AS stamp"""


def _pool_of(scope: Scope, packed: bytes) -> Pool:
    chosen = np.frombuffer(packed, _CHOSEN)
    chosen = chosen[np.argsort(chosen["serial"])]
    stamps = zip(chosen["serial"].tolist(), chosen["stamp"].tolist(), repeat(scope.version.id))
    entries = entries_of(list(stamps))
    if None in entries:
        chosen, entries = chosen[[entry is not None for entry in entries]], list(filter(None, entries))
    found = chosen[list(FOUND.names or ())].astype(FOUND)
    return Pool(found.tobytes(), *map(b"".join, zip(*entries, strict=True)))
