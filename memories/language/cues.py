"""Weighted phrases that count as evidence for a label."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(slots=True)
class _Node:
    next: dict[str, "_Node"] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)  # Of the phrases that end here.


class Cues:
    """Phrases apart by commas, under their weight. "(a|b) c" stands for "a c" and "b c"; "^" is a clause's edge."""

    def __init__(self, phrases_by_weight: Mapping[float, str]) -> None:
        self._root = _Node()
        for weight, phrases in phrases_by_weight.items():
            for phrase in phrases.split(","):
                for spelling in product(*(part.split("|") for part in _CHOICE.split(phrase))):
                    self._node("".join(spelling).split()).weights[phrase] = weight

    def weigh(self, words: list[str]) -> float:
        """The sum of the weights of the phrases among `words`, each counted once."""
        return sum(self._found(words).values())

    def occur_in(self, words: list[str]) -> bool:
        return bool(self._found(words))

    def _node(self, words: list[str]) -> _Node:
        node = self._root
        for word in words:
            node = node.next.setdefault(word, _Node())
        return node

    def _found(self, words: list[str]) -> dict[str, float]:
        found: dict[str, float] = {}
        openers = self._root.next
        for start, word in enumerate(words):
            node, index = openers.get(word), start + 1
            while node:
                found |= node.weights
                node = node.next.get(words[index]) if index < len(words) else None
                index += 1
        return found
