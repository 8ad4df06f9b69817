"""Personalized PageRank over the reader's own view of the entity graph.

Memories are joined by the names that they share. The walk starts at the best matches and leaves them by the names that
the question does not hold, so it finds "Kestrel is refit monthly" from "Fraud scores come from Kestrel".
"""

import numpy as np
from numpy.typing import NDArray

from memories.embedding.embedder import Floats
from memories.index.digest import NAME, SUBJECT
from recall.matching import Match
from recall.pool import Indices
from recall.signals import Measurements

SEED_SHARPNESS = 8
LEAST_SEED = 0.15
NAMES_FOLLOWED = 12
TRUSTED_RELEVANCE = (0.8, 1.4)  # of the best match: from where links count at all, and fully
STEPS = 2
ONWARD = 0.3  # the chance that the walk takes another step
SUBJECT_PULL = 3  # a name leads to the notes that are about it, more than to those that mention it
UNNAMED_PULL = 0.3  # a subject that was not recognised as a name may be an ordinary word


def graph(match: Match) -> Measurements:
    rows, names, pull, sureness = _links(match)
    size = len(match.pool)
    mass, reached = seeds(match), np.zeros(size)
    pull_of_others = np.bincount(names, pull)[names] - pull
    # Where a memory has few names, the rest of its mass goes nowhere: one stray link must not take it all.
    leaves = sureness / np.maximum(np.bincount(rows, sureness * (pull_of_others > 0), size), 1)[rows]
    for step in range(STEPS):
        offered = np.divide(mass[rows] * leaves, pull_of_others, out=np.zeros(len(rows)), where=pull_of_others > 0)
        mass = np.bincount(rows, pull * (np.bincount(names, offered)[names] - offered), size).astype(float)
        reached += ONWARD**step * mass
    # A memory inherits part of what it lacks of the seeds' relevance, as far as they can be trusted to be right.
    relevance = _relevance(match)
    trust = np.interp(relevance.max(), TRUSTED_RELEVANCE, (0, 1))
    return {"graph.pagerank": np.clip(reached, 0, 1) ** 0.75 * trust * (relevance.max() - relevance)}


def seeds(match: Match) -> NDArray[np.float64]:
    relevance = _relevance(match)
    mass: NDArray[np.float64] = np.exp(SEED_SHARPNESS * (relevance - relevance.max()), dtype=float)
    return mass / float(mass.sum())


def _relevance(match: Match) -> Floats:
    return match.similarity + match.keyword


def _links(match: Match) -> tuple[Indices, Indices, NDArray[np.float64], NDArray[np.float64]]:
    """For each mention of a name: the memory, the name, how it draws the walk, and how surely it is a name."""
    pool = match.pool
    roles = pool.terms["role"]
    may_link = ~match.is_asked_for & (pool.terms["count"] > 0)
    is_node = np.bincount(pool.term_numbers, (roles & (NAME | SUBJECT)) * may_link) > 0
    places = np.flatnonzero(is_node[pool.term_numbers] & may_link)
    names = pool.term_numbers[places]
    is_name = np.bincount(names, roles[places] & NAME)[names] > 0
    pull = np.where(roles[places] & SUBJECT, SUBJECT_PULL, 1.0)
    return pool.term_rows[places], names, pull, np.where(is_name, 1, UNNAMED_PULL)


def names_to_follow(match: Match) -> list[int]:
    """The terms by which the walk could leave the best notes. Names come first."""
    pool, mass = match.pool, seeds(match)
    places = np.flatnonzero(((mass >= LEAST_SEED) & ~pool.is_message)[pool.term_rows] & ~match.is_asked_for)
    # Any term may be a name: one note's plain word can be another's subject.
    promise = mass[pool.term_rows[places]] * np.where(pool.terms["role"][places] & NAME, 1, UNNAMED_PULL)
    keys = pool.term_keys[places[np.argsort(-promise, kind="stable")]]
    return list(dict.fromkeys(keys.tolist()))[:NAMES_FOLLOWED]
