"""Reads a pool from the index: a small store whole, and of a large one the candidates and their surroundings."""

from collections.abc import Collection

from memories.index.literals import bigints
from recall.pool import Pool
from recall.scope import Scope

SMALL_STORE = 2000  # memories
SURROUNDINGS = 3  # messages on each side


def whole_store(scope: Scope) -> Pool | None:
    """Every memory in scope, unless there are too many."""
    *packed, is_small = scope.fetch(
        f"""WITH chosen AS MATERIALIZED (
                SELECT {_columns(scope)} FROM memories_memory m WHERE {scope.condition} LIMIT {SMALL_STORE + 1}
            ), size AS MATERIALIZED (SELECT count(*) <= {SMALL_STORE} AS is_small FROM chosen)
            SELECT {_PACKED}, (SELECT is_small FROM size) FROM {_with_entries(scope)}
            WHERE (SELECT is_small FROM size)"""
    )[0]
    return Pool(*packed) if is_small else None


def some_of_store(scope: Scope, serials: Collection[int], surrounded: Collection[int] = ()) -> Pool:
    """These memories, and the messages around those that are to be `surrounded`."""
    packed = scope.fetch(
        f"""WITH chosen AS MATERIALIZED (
                SELECT {_columns(scope)} FROM unnest(%(serials)s::bigint[]) wanted,
                    LATERAL (SELECT * FROM memories_memory m WHERE m.serial = wanted AND {scope.condition} OFFSET 0) m
                UNION
                SELECT around.* FROM unnest(%(surrounded)s::bigint[]) wanted,
                    LATERAL (SELECT context_id, owner_id, position FROM memories_memory
                             WHERE serial = wanted AND position IS NOT NULL OFFSET 0) centre,
                    LATERAL (({_beside(scope, "<", "DESC")}) UNION ALL ({_beside(scope, ">", "ASC")})) around
            )
            SELECT {_PACKED} FROM {_with_entries(scope)}""",
        serials=bigints(list(serials)),
        surrounded=bigints(list(surrounded)),
    )[0]
    return Pool(*packed)


def _beside(scope: Scope, side: str, order: str) -> str:
    return f"""
        SELECT {_columns(scope)} FROM memories_memory m
        WHERE m.context_id = centre.context_id AND m.owner_id = centre.owner_id AND m.position {side} centre.position
          AND ({scope.condition}) IS TRUE
        ORDER BY m.position {order} LIMIT {SURROUNDINGS}"""


def _columns(scope: Scope) -> str:
    return f"m.serial, coalesce(m.copy_of_id, m.serial) AS original, ({scope.standing})::real AS standing"


def _with_entries(scope: Scope) -> str:
    # OFFSET 0 keeps this a look-up for each row. A hash join would read every tenant's entries.
    return f"""chosen, LATERAL (
        SELECT head, terms, word_bits, (-(embedding <#> %(vector)s::halfvec))::real AS similarity
        FROM memories_entry WHERE memory_id = chosen.serial AND version = {scope.version.id} OFFSET 0) entry"""


# Four strings of bytes, in the layouts that `Pool` reads. A row for each memory would cost Python ten times as much.
_PACKED = ", ".join(
    f"coalesce(string_agg({column}, NULL), '')"
    for column in (
        "int8send(serial) || int8send(original) || float4send(similarity) || float4send(standing)",
        "head",
        "terms",
        "word_bits",
    )
)
