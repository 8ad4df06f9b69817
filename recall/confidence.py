"""Whether anything in the pool is about the question at all."""

from math import exp
from typing import Literal

import numpy as np

from memories.language.terms import find_terms
from recall.matching import Match

Confidence = Literal["strong", "weak", "none"]

# On the estimated chance that the store speaks of the question's subject.
WEAK_FROM = 0.16
STRONG_FROM = 0.95
# Beside a code that was never stored, a memory must hold this many other terms to be worth showing.
TERMS_BESIDE_CODE = 2
_SAID_OF_ANY_CODE = frozenset(find_terms("error code mean status ticket issue bug happened see get log tell explain"))


def evidence(match: Match) -> dict[str, float]:
    # Of a script that the model cannot read, its vectors say nothing, and only keywords count.
    unread = float(np.clip(match.question.encoder.foreign_likeness, 0, 1)) * _foreign_share(match.question.text)
    keyword = float((match.term_weights @ (match.holds | match.spoken_by)).max())
    nearest = np.sort(match.similarity)[-10:]
    size = float(np.log10(min(match.census.memories, 2000)))
    by_model = {
        "vector": float(nearest[-1]),
        # A store that has grown has several memories near any of its subjects.
        "vector_of_several": float(nearest.mean()) * min(size / 2, 1) ** 2,
        # Whether each word has a near one anywhere: a store about payments has none for "quail".
        "late_interaction": float(match.word_weights @ np.minimum(match.closeness.max(axis=1), 2)),
        # The more memories there are, the nearer the nearest is by chance.
        "size": size,
        "size_squared": size**2,
    }
    return {name: (1 - unread) * value for name, value in by_model.items()} | {
        "constant": 1.0,
        "keyword": float(np.log1p(np.count_nonzero(match.census.holders))),
        "unread": unread,
        "unread_keyword": unread * min(4 * keyword, 2),
    }


def chance_of(found: dict[str, float], weights: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(weight * found[name] for name, weight in weights.items())))


def confidence_of(match: Match, chance: float) -> Confidence:
    held = [match.holds[code[0]].any() or _holds_parts(match, code[1:]) for code in match.question.codes]
    if held and not any(held):
        return "weak" if chance >= WEAK_FROM and _matches_beside_codes(match) else "none"
    is_quoted = (match.holds | match.spoken_by).all(axis=0).any()  # one memory holds every term
    if any(held) or is_quoted or chance >= STRONG_FROM:
        return "strong"
    return "weak" if chance >= WEAK_FROM or match.holds_identifier.any() else "none"


def _holds_parts(match: Match, parts: list[int]) -> bool:
    """As "PAY 4021" holds PAY-4021."""
    return bool(parts) and bool(match.holds[parts].all(axis=0).any())


def _matches_beside_codes(match: Match) -> bool:
    in_codes = {place for code in match.question.codes for place in code}
    others = [
        place
        for place, term in enumerate(match.question.terms)
        if place not in in_codes and term not in _SAID_OF_ANY_CODE
    ]
    return bool(match.holds[others].sum(axis=0).max() >= TERMS_BESIDE_CODE)


def _foreign_share(text: str) -> float:
    """Of its letters, those beyond the Latin script. Bare symbols are as foreign to a model."""
    letters = [letter for letter in text if letter.isalnum()]
    return sum(letter > "\u024f" for letter in letters) / len(letters) if letters else 1
