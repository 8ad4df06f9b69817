"""What a memory itself has in common with the question."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.signals import Measurements


def note_relevance(match: Match) -> Measurements:
    return {
        "keyword.bm25": behind_best(match.keyword_beyond_chance),
        "vector.similarity": behind_best(match.similarity),
        "late_interaction.weighted": behind_best(match.word_weights @ match.closeness),
    }


def message_relevance(match: Match) -> Measurements:
    keyword = match.topic_weights @ match.bm25
    topical = match.closeness[match.topic_word_weights > 0]
    return {
        "keyword.bm25": behind_best(keyword),
        "keyword.share_of_best": keyword / max(keyword.max(), 1e-6),
        "keyword.only_asked": match.topic_weights @ match.in_question,
        "vector.similarity": behind_best(match.similarity),
        "late_interaction.weighted": behind_best(match.topic_word_weights @ match.closeness),
        "late_interaction.plain": behind_best(topical.mean(axis=0)),
        "late_interaction.weakest_word": behind_best(topical.min(axis=0)),
    }


def speaker(match: Match) -> Measurements:
    named = match.spoken_by[match.names_speaker]
    if not len(named):
        return {}
    return {
        "speaker.another": ~named.any(axis=0),
        "speaker.not_named_first": ~named[0],
        "speaker.mentioned": match.holds[match.names_speaker].any(axis=0),
    }


def behind_best(scores: Floats) -> Floats:
    """Measured from the pool's best, notes and messages stay comparable whether the question is easy or hard."""
    behind: Floats = scores - np.max(scores)
    return behind
