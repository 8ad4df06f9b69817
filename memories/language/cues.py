"""Weighted phrases that count as evidence for a label."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import product

_CHOICE = re.compile(r"\(([^()]*)\)")


class Cues:
    """Phrases apart by commas, under their weight. "(a|b) c" stands for "a c" and "b c"; "^" is a clause's start."""

    def __init__(self, phrases_by_weight: Mapping[float, str]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], int, float]]] = defaultdict(list)
        weighted = [(weight, phrase) for weight, phrases in phrases_by_weight.items() for phrase in phrases.split(",")]
        for number, (weight, phrase) in enumerate(weighted):
            for spelling in product(*(part.split("|") for part in _CHOICE.split(phrase))):
                if words := "".join(spelling).split():
                    self._by_first_word[words[0]].append((words, number, weight))

    def weigh(self, words: list[str]) -> float:
        """The sum of the weights of the phrases among `words`, each counted once."""
        return sum(self._found(words).values())

    def occur_in(self, words: list[str]) -> bool:
        return bool(self._found(words))

    def _found(self, words: list[str]) -> dict[int, float]:
        return {
            number: weight
            for start, word in enumerate(words)
            for phrase, number, weight in self._by_first_word.get(word, ())
            if words[start : start + len(phrase)] == phrase
        }
