"""Whether a memory tells something, rather than greeting, asking or agreeing."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.pool import Pool
from recall.signals import Measurements
from recall.threads import Threads

SHORT_NOTE = 6  # terms
_COUNTED = ("length", "first_person", "second_person", "past_tense", "names", "numbers", "questions")


def note_substance(pool: Pool) -> Measurements:
    return {
        "substance.note": np.ones(len(pool)),
        # A long note has some word that is near any question's.
        "substance.length": np.log(np.maximum(pool.heads["length"] / SHORT_NOTE, 1)),
    }


def substance(match: Match, threads: Threads) -> Measurements:
    heads, question = match.pool.heads, match.question
    names = (*_COUNTED, "new_terms")
    counts = np.array([*(heads[name] for name in _COUNTED), _new_terms(match.pool)], np.float32)
    own = dict(zip(names, np.log1p(counts), strict=True))
    by_turn = np.log1p(threads.over_turn(np.add, counts))
    measured: Measurements = {f"substance.{name}": values for name, values in own.items()}
    for prefix, values in (("turn", by_turn), ("previous", threads.earlier(by_turn)), ("next", threads.later(by_turn))):
        measured |= zip((f"substance.{prefix}_{name}" for name in names), values.take(threads.turn_of, 1), strict=True)
    return measured | {
        "substance.turns_before": np.log1p(np.minimum(threads.turns_before, 20))[threads.turn_of],
        "substance.turns_after": np.log1p(np.minimum(threads.turns_after, 5))[threads.turn_of],
        "substance.dated": heads["period_end"] != 0,
        "substance.tells_number": own["numbers"] * question.asks_number,
        "substance.tells_name": own["names"] * question.asks_name,
    }


def _new_terms(pool: Pool) -> Floats:
    """How many of each memory's terms no earlier one holds."""
    by_key_and_age = np.sort(pool.term_keys.astype(np.int64) << 24 | pool.age_rank[pool.term_rows])
    keys = by_key_and_age >> 24
    firsts = by_key_and_age[np.flatnonzero(keys[1:] != keys[:-1]) + 1] & (2**24 - 1)
    return np.bincount(firsts, minlength=len(pool))[pool.age_rank].astype(np.float32)
