"""Which signals are measured for each kind of memory."""

from recall.matching import Match
from recall.signals import Measurements
from recall.signals.dates import dates
from recall.signals.graph import graph
from recall.signals.neighbours import neighbours
from recall.signals.relevance import message_relevance, note_relevance, speaker
from recall.signals.substance import note_substance, substance
from recall.threads import Threads

# A detailed question is answered where its words gather; a broad one has answers all over.
_BY_DETAIL = (
    "keyword.bm25",
    "vector.similarity",
    "late_interaction.closeness",
    "neighbours.five_turns_keyword",
    "neighbours.best_of_sitting_words",
    "substance.turns_before",
)


def measure(match: Match) -> dict[str, Measurements]:
    """By the kinds of memory that the pool holds. A measurement that is left out is zero."""
    measured, timing = {}, dates(match)
    if match.pool.is_message.any():
        threads = Threads(match.pool)
        # The first two do not wait for the model.
        plain = substance(match, threads) | speaker(match) | message_relevance(match) | neighbours(match, threads)
        detail = match.question.detail
        measured["message"] = plain | timing | {f"{name}_by_detail": plain[name] * detail for name in _BY_DETAIL}
    if not match.pool.is_message.all():
        measured["note"] = note_relevance(match) | graph(match) | note_substance(match.pool) | timing
    return measured
