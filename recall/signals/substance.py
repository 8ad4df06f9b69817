"""Whether a memory tells something, rather than greeting, asking or agreeing."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.pool import Pool
from recall.signals import Measurements
from recall.threads import Threads

SHORT_NOTE = 6  # terms


def note_substance(pool: Pool) -> Measurements:
    return {
        "substance.note": np.ones(len(pool)),
        # A long note has some word that is near any question's.
        "substance.length": np.log(np.maximum(pool.heads["length"] / SHORT_NOTE, 1)),
    }


def substance(match: Match, threads: Threads) -> Measurements:
    heads, question = match.pool.heads, match.question
    counts = np.array([heads["length"], heads["names"], heads["questions"], heads["first_person"]], np.float32)
    length, names, questions, first_person = np.log1p(threads.over_turn(np.add, counts))
    by_turn = {
        "substance.length": length,
        "substance.names": names,
        "substance.questions": questions,
        "substance.first_person": first_person,
        "substance.previous_length": threads.earlier(length),
        "substance.previous_questions": threads.earlier(questions),
        "substance.turns_before": np.log1p(np.minimum(threads.turns_before, 20)),
    }
    return {name: values[threads.turn_of] for name, values in by_turn.items()} | {
        "substance.new_terms": np.log1p(_new_terms(match.pool)),
        "substance.dated": heads["period_end"] != 0,
        "substance.tells_number": (heads["numbers"] > 0) & question.asks_number,
        "substance.tells_name": np.log1p(counts[1]) * question.asks_name,
    }


def _new_terms(pool: Pool) -> Floats:
    """How many of each memory's terms no earlier one holds."""
    first_holder = np.full(pool.term_numbers.max() + 1, len(pool))
    np.minimum.at(first_holder, pool.term_numbers, pool.age_rank[pool.term_rows])
    return np.bincount(first_holder, minlength=len(pool))[pool.age_rank].astype(np.float32)
