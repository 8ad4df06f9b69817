"""Finds, in a store too large to rank whole, the memories worth ranking: by terms, vector, dates and names."""

from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np

from memories.index.digest import LOTS
from memories.index.folding import graph_vector
from memories.index.keys import EVERY_MEMORY, day_key
from memories.index.literals import bigints
from recall.matching import Match, inverse_frequency
from recall.pool import Census
from recall.scope import Scope

CENSUS_SAMPLE = 32  # postings of each term; the estimate is then good to a fifth, and only its logarithm is used
POSTINGS_BUDGET = 4000
KEYWORD_SHORTLIST = 4  # times as many as are wanted, for the vector to choose among
EXACT_SCAN_UP_TO = 5000  # memories
GRAPH_BREADTH = 200
DAYS_AFTER = 7
MAX_DAYS = 45
HOLDERS_BUDGET = 800  # memories of some days or of a speaker, compared by vector
MAX_SHARING_A_NAME = 8  # a commoner name says little about any one of its memories

_SIMILARITY = "-(embedding <#> %(vector)s::halfvec)"


def take_census(scope: Scope) -> Census:
    """Counts a rare term exactly. For a common one, the lot of its last sampled posting tells how dense they lie."""
    term_keys = [EVERY_MEMORY, *scope.question.keys.tolist()]
    sampled = scope.fetch(
        f"""SELECT sample.* FROM unnest(%(keys)s::bigint[]) WITH ORDINALITY wanted(key, place), LATERAL (
                SELECT count(*), max(lot) FROM ({_first_postings(scope, CENSUS_SAMPLE)}) first) sample
            ORDER BY place""",
        keys=_keys(scope, term_keys),
    )
    counts = [count if count < CENSUS_SAMPLE else (count - 1) * LOTS / (last + 1) for count, last in sampled]
    memories, *holders = np.reshape(counts, (len(term_keys), -1)).sum(axis=1)
    return Census(memories, np.minimum(holders, memories))


def by_terms(scope: Scope, census: Census, wanted: int) -> list[int]:
    """The best by their rarer terms. Common terms' lists are long, and those terms count once the pool is ranked."""
    held = [term for term in np.argsort(census.holders, kind="stable") if census.holders[term]]
    if not held:
        return []
    affordable = held[: max(1, int((np.cumsum(census.holders[held]) <= POSTINGS_BUDGET).sum()))]
    rarity = inverse_frequency(census.memories, census.holders)
    weights = np.repeat(1000 * rarity[affordable] / rarity[held].sum(), len(scope.owners))
    return _serials(
        scope.fetch(
            f"""SELECT serial FROM (
                    SELECT * FROM (
                        SELECT serial, sum(weight::int) AS score
                        FROM unnest(%(keys)s::bigint[], %(weights)s::bigint[]) wanted(key, weight), LATERAL (
                            SELECT serial FROM memories_posting
                            WHERE key = wanted.key AND lot <= %(last_lot)s::int OFFSET 0) p
                        GROUP BY serial ORDER BY score DESC, serial DESC OFFSET 0) scored
                    WHERE {scope.admits("scored.serial")} LIMIT %(shortlist)s::int) best
                ORDER BY score / 1000.0 + {_similarity_of(scope, "best.serial")} DESC, serial LIMIT %(wanted)s::int""",
            keys=_keys(scope, scope.question.keys[affordable].tolist()),
            weights=bigints(weights),
            last_lot=_last_lot(POSTINGS_BUDGET, census.holders[held[0]]),
            shortlist=KEYWORD_SHORTLIST * wanted,
            wanted=wanted,
        )
    )


def by_vector(scope: Scope, census: Census, wanted: int) -> list[int]:
    if census.memories > EXACT_SCAN_UP_TO and scope.version.has_graph:
        found = _by_graph(scope, wanted)
        # The graph holds everybody's vectors, and its search gives up where too few of the nearest are readable.
        if len(found) == wanted:
            return found
    return by_exact_scan(scope, wanted)


def by_exact_scan(scope: Scope, wanted: int) -> list[int]:
    return _serials(
        scope.fetch(
            f"""SELECT memory_id FROM memories_entry WHERE version = {scope.version.id}
                    AND memory_id = ANY(ARRAY(SELECT serial FROM memories_memory m WHERE {scope.condition}))
                ORDER BY {_SIMILARITY} DESC, memory_id LIMIT %(wanted)s::int""",
            wanted=wanted,
        )
    )


def _by_graph(scope: Scope, wanted: int) -> list[int]:
    scope.fetch(
        f"""SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true),
                   set_config('hnsw.ef_search', '{GRAPH_BREADTH}', true)"""
    )
    version, admitted = f"version = {scope.version.id}", scope.admits("e.memory_id")
    return _serials(
        scope.fetch(
            f"""SELECT memory_id FROM (
                    (SELECT memory_id, {_SIMILARITY} AS similarity FROM memories_entry e
                     WHERE folded AND {version} AND {admitted}
                     ORDER BY {graph_vector(scope.version, "embedding")} <#> %(vector)s::halfvec LIMIT {wanted})
                    UNION ALL
                    (SELECT * FROM (
                        SELECT memory_id, {_SIMILARITY} FROM memories_entry
                        WHERE NOT folded AND {version} AND owner = ANY(%(owners)s::uuid[]) ORDER BY 2 DESC OFFSET 0) e
                     WHERE {admitted} LIMIT {wanted})) nearest
                ORDER BY similarity DESC, memory_id LIMIT {wanted}""",
            owners=list(scope.owners),
        )
    )


def by_dates(scope: Scope, wanted: int) -> list[int]:
    """The nearest by vector among those stated on, soon after or about the days that the question names."""
    spans = (range(int(start), ceil(end) + DAYS_AFTER) for start, end in scope.question.periods)
    days = list(dict.fromkeys(day for span in spans if len(span) <= MAX_DAYS for day in span))
    return _nearest_holders(scope, list(map(day_key, days)), wanted)


def by_speaker(scope: Scope, match: Match, wanted: int) -> list[int]:
    """The nearest by vector among the words of a named speaker who would be lost in the crowd."""
    is_lost = match.names_speaker & (match.census.holders <= HOLDERS_BUDGET)
    return _nearest_holders(scope, match.question.keys[is_lost].tolist(), wanted)


def _nearest_holders(scope: Scope, term_keys: Sequence[int], wanted: int) -> list[int]:
    if not term_keys:
        return []
    return _serials(
        scope.fetch(
            f"""SELECT serial FROM (
                    SELECT DISTINCT serial FROM (
                        SELECT serial FROM unnest(%(keys)s::bigint[]) wanted(key),
                            LATERAL ({_first_postings(scope, HOLDERS_BUDGET)}) p LIMIT {HOLDERS_BUDGET}) posted) holder
                ORDER BY {_similarity_of(scope, "holder.serial")} DESC, serial LIMIT %(wanted)s::int""",
            keys=_keys(scope, term_keys),
            wanted=wanted,
        )
    )


def by_names(scope: Scope, term_keys: Sequence[int]) -> list[int]:
    """The memories one step away in the entity graph."""
    return _serials(
        scope.fetch(
            f"""SELECT unnest(serials) FROM unnest(%(keys)s::bigint[]) wanted(key), LATERAL (
                    SELECT array_agg(serial) AS serials FROM ({_first_postings(scope, MAX_SHARING_A_NAME + 1)}) p) named
                WHERE cardinality(serials) <= {MAX_SHARING_A_NAME}""",
            keys=_keys(scope, term_keys),
        )
    )


def _first_postings(scope: Scope, most: int) -> str:
    return f"""SELECT lot, serial FROM memories_posting p WHERE p.key = wanted.key AND {scope.admits("p.serial")}
               ORDER BY lot LIMIT {most}"""


def _similarity_of(scope: Scope, serial: str) -> str:
    return f"(SELECT {_SIMILARITY} FROM memories_entry WHERE memory_id = {serial} AND version = {scope.version.id})"


def _last_lot(budget: int, postings: float) -> int:
    return int((LOTS - 1) * min(1, budget / postings))


def _keys(scope: Scope, term_keys: Iterable[int]) -> str:
    return bigints([key for term_key in term_keys for key in scope.posting_keys(term_key)])


def _serials(rows: list[tuple[int]]) -> list[int]:
    return [serial for (serial,) in rows]
