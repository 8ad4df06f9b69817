"""What the talk around a message adds to its own match. An answer seldom repeats the words that it answers."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.signals import Measurements
from recall.threads import Threads

KEYWORD, WORDS, VECTOR = range(3)


def neighbours(match: Match, threads: Threads) -> Measurements:
    by_memory, weights = _stacked(match)
    own = weights @ by_memory
    turn = threads.over_turn(np.maximum, by_memory)
    # A window holds a term or word as well as its best message does, so a match may be spread over several.
    with_previous = np.maximum(turn, threads.earlier(turn))
    three = np.maximum(with_previous, threads.later(turn))
    five = np.maximum(three, np.maximum(threads.earlier(turn, 2), threads.later(turn, 2)))
    score = weights @ turn
    asks = threads.over_turn(np.maximum, match.pool.heads["questions"] > 0)
    windows = {
        "with_previous_keyword": (KEYWORD, weights[KEYWORD] @ with_previous),
        "with_previous_words": (WORDS, weights[WORDS] @ with_previous),
        "three_turns_vector": (VECTOR, three[-1]),
        "five_turns_keyword": (KEYWORD, weights[KEYWORD] @ five),
        "five_turns_words": (WORDS, weights[WORDS] @ five),
        "sitting_words": (WORDS, weights[WORDS] @ threads.over_sitting(np.maximum, turn)),
        "best_of_sitting_words": (WORDS, threads.over_sitting(np.maximum, score[WORDS])),
    }
    others = {
        "previous_keyword": threads.earlier(score[KEYWORD]),
        "second_previous_vector": threads.earlier(score[VECTOR], 2),
        "question_before_words": threads.earlier((score[WORDS] - score[WORDS].mean()) * asks),
        "asked_before": threads.earlier(threads.over_turn(np.maximum, match.topic_weights @ match.in_question)),
    }
    total = own.sum(axis=0)
    return {
        **{f"neighbours.{name}": window[threads.turn_of] - own[kind] for name, (kind, window) in windows.items()},
        **{f"neighbours.{name}": by_turn[threads.turn_of] for name, by_turn in others.items()},
        "neighbours.outdone_in_turn": total < threads.over_turn(np.maximum, total)[threads.turn_of],
    }


def _stacked(match: Match) -> tuple[Floats, Floats]:
    """Terms, words and the vector in one matrix, and the weights that sum its rows into a score for each kind."""
    terms, words = match.topic_weights > 0, match.topic_word_weights > 0
    by_memory = np.maximum(np.vstack([match.bm25[terms], match.kinship[words], match.similarity]), 0)
    weights = np.zeros((3, len(by_memory)), np.float32)
    weights[KEYWORD, : terms.sum()] = match.topic_weights[terms]
    weights[WORDS, terms.sum() : -1] = match.topic_word_weights[words]
    weights[VECTOR, -1] = 1
    return by_memory, weights
