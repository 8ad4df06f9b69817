"""What a memory itself has in common with the question."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.signals import Measurements


def note_relevance(match: Match) -> Measurements:
    return {
        "keyword.bm25": behind_best(match.keyword_beyond_chance),
        "vector.similarity": behind_best(match.similarity),
        "late_interaction.closeness": behind_best(match.word_weights @ match.closeness),
    }


def message_relevance(match: Match) -> Measurements:
    keyword = match.topic_weights @ match.bm25
    return {
        "keyword.bm25": behind_best(keyword),
        "keyword.share_of_best": keyword / max(keyword.max(), 1e-6),
        "vector.similarity": behind_best(match.similarity),
        "late_interaction.closeness": behind_best(match.topic_word_weights @ match.closeness),
        "late_interaction.kinship": behind_best(match.topic_word_weights @ match.kinship),
    }


def speaker(match: Match) -> Measurements:
    """What is asked about someone, they mostly told themselves."""
    if not match.names_speaker.any():
        return {}
    return {
        "speaker.another": ~match.by_subject,
        "speaker.not_named": ~match.spoken_by.any(axis=0),
        "speaker.of_themselves": match.by_subject * np.log1p(match.pool.heads["first_person"], dtype=np.float32),
        "speaker.mentioned": match.holds[match.names_speaker].any(axis=0),
    }


def behind_best(scores: Floats) -> Floats:
    """Measured from the pool's best, notes and messages stay comparable whether the question is easy or hard."""
    behind: Floats = scores - np.max(scores)
    return behind
