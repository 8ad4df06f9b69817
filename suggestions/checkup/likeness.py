"""The pairs of statements that are most alike, without comparing each with every other."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from accounts.sql import fetch
from memories.index.literals import bigints, halfvecs
from memories.index.versions import live_versions

ALIKE_FROM = 0.6
NEAREST = 3
# Up to this many are compared exhaustively. More are cut by random planes into leaves of this size, several times over.
_LEAF = 512
_TREES = 4
_ROWS_PER_READ = 5000
_HEADER_BYTES = 4

Vectors = NDArray[np.float16]
Rows = NDArray[np.intp]


def vectors_of(serials: Sequence[int]) -> Vectors:
    """In the same order. One that is not indexed yet is zero, and so like nothing."""
    version = live_versions()[0].id
    found: dict[int, bytes | None] = {}
    for start in range(0, len(serials), _ROWS_PER_READ):
        found |= dict(
            fetch(
                """SELECT serial, (SELECT halfvec_send(embedding) FROM memories_entry
                                   WHERE memory_id = serial AND version = %s) FROM unnest(%s::bigint[]) serial""",
                [version, bigints(serials[start : start + _ROWS_PER_READ])],
            )
        )
    blank = bytes(max(map(len, filter(None, found.values())), default=_HEADER_BYTES))
    return halfvecs([found[serial] or blank for serial in serials])


def alike_pairs(vectors: Vectors) -> list[tuple[int, int, float]]:
    """(earlier row, later row, similarity), the likest first."""
    pairs: dict[tuple[int, int], float] = {}
    random = np.random.default_rng(0)
    for _ in range(_TREES if len(vectors) > _LEAF else 1):
        for leaf in _leaves(vectors, np.arange(len(vectors)), random):
            pairs |= _pairs_within(vectors, leaf)
    return sorted(((*pair, similarity) for pair, similarity in pairs.items()), key=lambda pair: -pair[2])


def _leaves(vectors: Vectors, rows: Rows, random: np.random.Generator) -> Iterator[Rows]:
    if len(rows) <= _LEAF:
        yield np.sort(rows)
        return
    first, second = vectors[random.choice(rows, 2, replace=False)].astype(np.float32)
    along = rows[np.argsort(vectors[rows] @ (first - second))]
    for half in np.array_split(along, 2):
        yield from _leaves(vectors, half, random)


def _pairs_within(vectors: Vectors, rows: Rows) -> dict[tuple[int, int], float]:
    leaf = vectors[rows].astype(np.float32)
    to_earlier = np.tril(leaf @ leaf.T, -1)
    nearest = np.argsort(-to_earlier, axis=1)[:, :NEAREST]
    later, rank = np.nonzero(np.take_along_axis(to_earlier, nearest, axis=1) >= ALIKE_FROM)
    earlier = nearest[later, rank]
    return dict(
        zip(
            zip(rows[earlier].tolist(), rows[later].tolist(), strict=True),
            to_earlier[later, earlier].tolist(),
            strict=True,
        )
    )
