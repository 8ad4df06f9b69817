"""Find listed phrases among words."""

import re
from dataclasses import dataclass, field
from itertools import product

_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(slots=True)
class _Node:
    next: dict[str, "_Node"] = field(default_factory=dict)
    groups: set[str] = field(default_factory=set)  # Of the phrases that end here.


class Cues:
    """Phrases apart by commas, in named groups or not. "(a|b) c" stands for "a c" and "b c"; "^" is a clause's edge."""

    def __init__(self, unnamed: str = "", /, **named: str) -> None:
        self._root = _Node()
        for group, phrases in {"": unnamed, **named}.items():
            for phrase in filter(None, phrases.split(",")):
                for spelling in product(*(part.split("|") for part in _CHOICE.split(phrase))):
                    self._node("".join(spelling).split()).groups.add(group)

    def occur_in(self, words: list[str]) -> bool:
        return bool(self.groups_in(words))

    def groups_in(self, words: list[str]) -> set[str]:
        found: set[str] = set()
        openers = self._root.next
        for start, word in enumerate(words):
            node, index = openers.get(word), start + 1
            while node:
                found |= node.groups
                node = node.next.get(words[index]) if index < len(words) else None
                index += 1
        return found

    def _node(self, words: list[str]) -> _Node:
        node = self._root
        for word in words:
            node = node.next.setdefault(word, _Node())
        return node
