"""Who spoke before and after whom, among the readable messages.

A turn is a run of messages by one speaker, so a burst of short ones counts like one long one. A sitting is a run of
turns without a long pause, whether or not the caller gave each its own context. A note is a sitting by itself.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from recall.pool import Flags, Indices, Pool

LONGEST_PAUSE = 2 / 24  # days
LONGEST_TURN = 8  # messages; a monologue is several turns

Values = NDArray[Any]


class Threads:
    def __init__(self, pool: Pool) -> None:
        heads = pool.heads
        self._order = np.lexsort((pool.found["serial"], heads["position"], heads["thread"]))
        thread, speaker, stated = (heads[name][self._order] for name in ("thread", "speaker", "stated"))
        opens_sitting = _changes(thread) | (thread == 0)
        opens_sitting[1:] |= np.abs(stated[1:] - stated[:-1]) > LONGEST_PAUSE
        opens_turn = _place_in_run(opens_sitting | _changes(speaker)) % LONGEST_TURN == 0

        self._turn_starts = np.flatnonzero(opens_turn)
        self.turn_of: Indices = np.empty(len(pool), np.intp)  # by memory; the other attributes are by turn
        self.turn_of[self._order] = np.cumsum(opens_turn) - 1
        first_turns = opens_sitting[self._turn_starts]
        self._sitting_starts = np.flatnonzero(first_turns)
        self._sitting_of = np.cumsum(first_turns) - 1
        self.turns_before = _place_in_run(first_turns)
        self.turns_after = self.over_sitting(np.maximum, self.turns_before) - self.turns_before

    def over_turn(self, combine: np.ufunc, by_memory: Values) -> Values:
        """Combine the last axis, which runs over memories, into one that runs over turns."""
        ordered = by_memory.take(self._order, axis=-1)
        return (
            ordered if len(self._turn_starts) == len(self._order) else combine.reduceat(ordered, self._turn_starts, -1)
        )

    def over_sitting(self, combine: np.ufunc, by_turn: Values) -> Values:
        """For each turn, all the turns of its sitting combined."""
        combined: Values = combine.reduceat(by_turn, self._sitting_starts, -1).take(self._sitting_of, axis=-1)
        return combined

    def earlier(self, by_turn: Values, steps: int = 1) -> Values:
        """For each turn, the value of the turn so many steps before it; 0 beyond the sitting's edge."""
        shifted = np.zeros_like(by_turn)
        np.multiply(by_turn[..., :-steps], self.turns_before[steps:] >= steps, out=shifted[..., steps:])
        return shifted

    def later(self, by_turn: Values, steps: int = 1) -> Values:
        shifted = np.zeros_like(by_turn)
        np.multiply(by_turn[..., steps:], self.turns_after[:-steps] >= steps, out=shifted[..., :-steps])
        return shifted


def _changes(values: Indices) -> Flags:
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def _place_in_run(opens: Flags) -> Indices:
    places = np.arange(len(opens))
    return places - np.maximum.accumulate(places * opens)
