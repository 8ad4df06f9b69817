"""What the talk around a message has in common with the question. An answer seldom repeats what it answers."""

import numpy as np

from memories.embedding.embedder import Floats
from recall.matching import Match
from recall.signals import Measurements
from recall.threads import Threads

_KINDS = ("keyword", "words", "vector")


def neighbours(match: Match, threads: Threads) -> Measurements:
    by_memory, weights = _stacked(match)
    own = weights @ by_memory
    turn = threads.over_turn(np.maximum, by_memory)
    # A window holds a term or word as well as its best message does, so a match may be spread over several.
    with_previous = np.maximum(turn, threads.earlier(turn))
    three = np.maximum(with_previous, threads.later(turn))
    five = np.maximum(three, np.maximum(threads.earlier(turn, 2), threads.later(turn, 2)))
    score = weights @ turn
    asks = threads.over_turn(np.maximum, (match.pool.heads["questions"] > 0).astype(np.float32))
    best = own.max(axis=1, keepdims=True)
    by_turn = {
        "turn": score - best,
        "with_previous": weights @ with_previous - best,
        "three_turns": weights @ three - best,
        "five_turns": weights @ five - best,
        "sitting": weights @ threads.over_sitting(np.maximum, turn) - best,
        "best_of_sitting": threads.over_sitting(np.maximum, score) - best,
        "previous": threads.earlier(score),
        "next": threads.later(score),
        "second_previous": threads.earlier(score, 2),
        "second_next": threads.later(score, 2),
        "question_before": threads.earlier((score - score.mean(axis=1, keepdims=True)) * asks),
    }
    names = [f"neighbours.{reach}_{kind}" for reach in by_turn for kind in _KINDS]
    measured = dict(zip(names, np.vstack(list(by_turn.values())).take(threads.turn_of, axis=1), strict=True))
    asked = threads.over_turn(np.maximum, match.topic_weights @ match.in_question)
    mentions = threads.over_sitting(np.add, threads.over_turn(np.add, match.counts))
    dwelling = match.topic_weights @ (mentions / (mentions + 1.2))
    total = own.sum(axis=0)
    return measured | {
        "neighbours.asked_before": threads.earlier(asked)[threads.turn_of],
        "neighbours.dwelt_on": (dwelling / max(dwelling.max(), 1e-6))[threads.turn_of],
        "neighbours.outdone_in_turn": total < threads.over_turn(np.maximum, total)[threads.turn_of],
    }


def _stacked(match: Match) -> tuple[Floats, Floats]:
    """Terms, words and the vector in one matrix, and the weights that sum its rows into a score for each kind."""
    terms, words = match.topic_weights > 0, match.topic_word_weights > 0
    by_memory = np.maximum(np.vstack([match.bm25[terms], match.closeness[words], match.similarity]), 0)
    weights = np.zeros((len(_KINDS), len(by_memory)), np.float32)
    weights[0, : terms.sum()] = match.topic_weights[terms]
    weights[1, terms.sum() : -1] = match.topic_word_weights[words]
    weights[2, -1] = 1
    return by_memory, weights
