"""Which signals are measured for each kind of memory."""

from recall.matching import Match
from recall.signals import Measurements
from recall.signals.dates import dates
from recall.signals.graph import graph
from recall.signals.neighbours import neighbours
from recall.signals.relevance import message_relevance, note_relevance, speaker
from recall.signals.substance import note_substance, substance
from recall.threads import Threads


def measure(match: Match) -> dict[str, Measurements]:
    """By the kinds of memory that the pool holds. A measurement that is left out is zero."""
    measured, timing = {}, dates(match)
    if match.pool.is_message.any():
        threads = Threads(match.pool)
        measured["message"] = (
            message_relevance(match) | speaker(match) | neighbours(match, threads) | substance(match, threads) | timing
        )
    if not match.pool.is_message.all():
        measured["note"] = note_relevance(match) | graph(match) | note_substance(match.pool) | timing
    return measured
