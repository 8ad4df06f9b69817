"""How likely a sentence is to be of each kind, by a linear model that english/fit_kinds.py fits."""

import math
from functools import cache
from pathlib import Path

from memories.language.features import find_features
from memories.language.tokens import Token

WEIGHTS_FILE = Path(__file__).with_name("english") / "kind_weights.tsv"
WEIGHT_SCALE = 100  # The file holds whole numbers.

PASSING = ("request", "remark", "output")
CONDUCT = ("directive", "constraint", "preference", "dislike")
FACTS = ("design", "decision", "personal")
LASTING = (*CONDUCT, *FACTS, "term", "procedure", "event")
KINDS = (*PASSING, *LASTING)


def weigh_kinds(text: str, tokens: list[Token]) -> dict[str, float]:
    """A probability for each of KINDS."""
    weights = _weights()
    rows = [weights[feature] for feature in find_features(text, tokens) if feature in weights]
    scores = list(map(sum, zip(*rows, strict=True)))
    best = max(scores)
    odds = [math.exp((score - best) / WEIGHT_SCALE) for score in scores]
    total = sum(odds)
    return {kind: odd / total for kind, odd in zip(KINDS, odds, strict=True)}


@cache
def _weights() -> dict[str, tuple[int, ...]]:
    rows = (line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()[1:])
    return {feature: tuple(map(int, weights)) for feature, *weights in rows}
