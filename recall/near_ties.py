"""Settles the order of the first few hits where their points are close. Each rule returns the points that it adds."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from recall.matching import Match

CONTENDERS = 3
LEAD = 0.1  # more than activation can take back
SPEAKER_WITHIN_POINTS = 1.5
NEWER_WITHIN_POINTS = 4.0
SHARED_TERMS = 0.33  # of the shorter one's

Points = NDArray[np.float64]


def named_speaker_first(match: Match, points: Points) -> Points:
    is_subject, is_message = match.by_subject, match.pool.is_message
    return _lift(points, SPEAKER_WITHIN_POINTS, lambda a, b: is_subject[a] and is_message[b] and not is_subject[b])


def newer_first(match: Match, points: Points) -> Points:
    return _lift(points, NEWER_WITHIN_POINTS, lambda newer, older: _may_replace(match, newer, older))


def _lift(points: Points, within: float, goes_before: Callable[[int, int], bool]) -> Points:
    lift = np.zeros(len(points))
    contenders = np.argsort(-points.round(4), kind="stable")[:CONTENDERS].tolist()
    for _ in contenders[1:]:  # again, since the one that is passed may have been lifted itself
        for ahead, behind in permutations(contenders, 2):
            gap = points[ahead] + lift[ahead] - points[behind]
            if lift[behind] <= gap <= within and goes_before(behind, ahead):
                lift[behind] = gap + LEAD
    return lift


def _may_replace(match: Match, newer: int, older: int) -> bool:
    pool = match.pool
    if pool.age_rank[newer] < pool.age_rank[older] or match.question.periods:
        return False
    if pool.heads["speaker"][newer] != pool.heads["speaker"][older]:
        return False
    if pool.found["standing"][newer] < 0.9 * pool.found["standing"][older]:
        return False  # another project's fact does not replace this one's
    if (match.holds[:, older] & ~match.holds[:, newer]).any():
        return False  # the question asks for something that only the older one has
    new_terms, old_terms = (set(pool.term_keys[pool.term_rows == row].tolist()) for row in (newer, older))
    return len(new_terms & old_terms) >= SHARED_TERMS * min(len(new_terms), len(old_terms))
