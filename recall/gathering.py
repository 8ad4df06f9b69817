"""Reads a pool from the index: a small store whole, and of a large one the candidates and their surroundings."""

from collections.abc import Collection

import numpy as np

from memories.index.literals import bigints
from recall.pool import FOUND, Pool
from recall.scope import Scope

SMALL_STORE = 2000  # memories
SURROUNDINGS = 3  # messages on each side

# In Postgres's byte order.
_CHOSEN = np.dtype([("serial", ">i8"), ("original", ">i8"), ("standing", ">f4")])
_COMPARED = np.dtype([("serial", ">i8"), ("similarity", ">f4")])


def whole_store(scope: Scope) -> Pool | None:
    """Every memory in scope, unless there are too many."""
    *packed, is_small = scope.fetch(
        f"""WITH chosen AS MATERIALIZED (SELECT {_columns(scope)} FROM memories_memory m WHERE {scope.condition}),
                 size AS MATERIALIZED (SELECT count(*) <= {SMALL_STORE} AS is_small FROM (
                     SELECT FROM memories_memory m WHERE {scope.condition} LIMIT {SMALL_STORE + 1}) first)
            {_packed(scope, when="(SELECT is_small FROM size)")}"""
    )[0]
    return _unpacked(*packed) if is_small else None


def some_of_store(
    scope: Scope, serials: Collection[int], surrounded: Collection[int], known: Collection[int] = ()
) -> Pool:
    """These memories, and the messages around those that are to be `surrounded`, less those already `known`."""
    *packed, _ = scope.fetch(
        f"""WITH chosen AS MATERIALIZED (SELECT * FROM (
                SELECT {_columns(scope)} FROM unnest(%(serials)s::bigint[]) wanted,
                    LATERAL (SELECT * FROM memories_memory m WHERE m.serial = wanted AND {scope.condition} OFFSET 0) m
                UNION
                SELECT around.* FROM unnest(%(surrounded)s::bigint[]) wanted,
                    LATERAL (SELECT context_id, owner_id, position FROM memories_memory
                             WHERE serial = wanted AND position IS NOT NULL OFFSET 0) centre,
                    LATERAL (({_beside(scope, "<", "DESC")}) UNION ALL ({_beside(scope, ">", "ASC")})) around
            ) found WHERE serial NOT IN (SELECT unnest(%(known)s::bigint[])))
            {_packed(scope)}""",
        serials=bigints(list(serials)),
        surrounded=bigints(list(surrounded)),
        known=bigints(list(known)),
    )[0]
    return _unpacked(*packed)


def _beside(scope: Scope, side: str, order: str) -> str:
    return f"""
        SELECT {_columns(scope)} FROM memories_memory m
        WHERE m.context_id = centre.context_id AND m.owner_id = centre.owner_id AND m.position {side} centre.position
          AND ({scope.condition}) IS TRUE
        ORDER BY m.position {order} LIMIT {SURROUNDINGS}"""


def _columns(scope: Scope) -> str:
    return f"m.serial, coalesce(m.copy_of_id, m.serial) AS original, ({scope.standing})::real AS standing"


def _packed(scope: Scope, when: str = "true") -> str:
    """Strings of bytes for all that is `chosen`. A row for each memory would cost Python ten times as much."""
    return f"""
        SELECT (SELECT {_joined("int8send(serial) || int8send(original) || float4send(standing)")} FROM chosen
                WHERE {when}),
               {_joined("int8send(memory_id) || float4send(-(embedding <#> %(vector)s::halfvec)::real)")},
               {_joined("head")}, {_joined("terms")}, {_joined("word_bits")}, {when}
        FROM memories_entry
        WHERE memory_id = ANY(ARRAY(SELECT serial FROM chosen WHERE {when})) AND version = {scope.version.id}"""


def _joined(column: str) -> str:
    return f"coalesce(string_agg({column}, NULL), '')"


def _unpacked(chosen: bytes, compared: bytes, *digests: bytes) -> Pool:
    memories, entries = np.frombuffer(chosen, _CHOSEN), np.frombuffer(compared, _COMPARED)
    by_serial = np.argsort(memories["serial"])
    memories = memories[by_serial[np.searchsorted(memories["serial"], entries["serial"], sorter=by_serial)]]
    found = np.empty(len(entries), FOUND)
    found[["serial", "original", "standing"]], found["similarity"] = memories, entries["similarity"]
    return Pool(found.tobytes(), *digests)
