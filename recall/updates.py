"""Puts a statement ahead of the one that it seems to replace."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from recall.matching import Match

CONTENDERS = 3
WITHIN_POINTS = 4.0
SHARED_TERMS = 0.33  # of the shorter one's
LEAD = 0.05


def newer_first(match: Match, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The points that lift a close runner-up past an older memory on the same subject."""
    lift = np.zeros(len(points))
    contenders = np.argsort(-points)[:CONTENDERS]
    for older, newer in combinations(sorted(contenders, key=match.pool.age_rank.__getitem__), 2):
        behind = points[older] + lift[older] - points[newer]
        if 0 <= behind <= WITHIN_POINTS and _may_replace(match, newer, older):
            lift[newer] = max(lift[newer], behind + LEAD)
    return lift


def _may_replace(match: Match, newer: int, older: int) -> bool:
    pool = match.pool
    if match.question.periods or pool.heads["speaker"][newer] != pool.heads["speaker"][older]:
        return False
    if pool.found["standing"][newer] < 0.9 * pool.found["standing"][older]:
        return False  # another project's fact does not replace this one's
    if (match.holds[:, older] & ~match.holds[:, newer]).any():
        return False  # the question asks for something that only the older one has
    new_terms, old_terms = (set(pool.term_keys[pool.term_rows == row].tolist()) for row in (newer, older))
    return len(new_terms & old_terms) >= SHARED_TERMS * min(len(new_terms), len(old_terms))
