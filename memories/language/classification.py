"""Infer what kind of statement a text is, and whether it says to do something or not to."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from memories.language.features import CHARACTERS_READ
from memories.language.kinds import FACTS, weigh_kinds
from memories.language.tokens import is_foreign, tokenize

MemoryType = Literal["behavioral", "terminological", "procedural", "architectural", "episodic"]
Polarity = Literal["directive", "constraint", "none"]
_Label = TypeVar("_Label")

# How far each kind of sentence speaks for a label. Someone chose to keep this text, so chatter counts for less,
# and what reads as an errand is meant as a rule.
_TYPES: dict[MemoryType, dict[str, float]] = {
    "behavioral": {"directive": 1, "constraint": 1, "preference": 1, "dislike": 1, "request": 0.5},
    "terminological": {"term": 1},
    "procedural": {"procedure": 1.5},
    "architectural": {"design": 1, "decision": 1},
    # Facts of someone's life go with its events: a brief holds them only when the task calls for them.
    "episodic": {"event": 1, "personal": 0.8, "remark": 0.3, "output": 0.2},
}
_POLARITIES: dict[Polarity, dict[str, float]] = {
    "directive": {"directive": 1, "preference": 1, "procedure": 1},
    "constraint": {"constraint": 1, "dislike": 1},
    "none": dict.fromkeys((*FACTS, "term", "event"), 0.3) | {"remark": 0.1},
}


@dataclass(frozen=True, slots=True)
class Classification:
    type: MemoryType
    polarity: Polarity


def classify(text: str) -> Classification:
    tokens = tokenize(text[:CHARACTERS_READ])
    if is_foreign(tokens):
        return Classification("architectural", "none")  # The model knows only English; this type reaches a brief.
    kinds = weigh_kinds(text, tokens)
    memory_type = _likeliest(_TYPES, kinds)
    return Classification(memory_type, "none" if memory_type == "episodic" else _likeliest(_POLARITIES, kinds))


def _likeliest(labels: dict[_Label, dict[str, float]], kinds: dict[str, float]) -> _Label:
    return max(labels, key=lambda label: sum(kinds[kind] * share for kind, share in labels[label].items()))
