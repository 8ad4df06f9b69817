"""Fit kind_weights.tsv to the model-labelled sentences in examples/, where each stands under its "[kind]".

python -m memories.language.english.fit_kinds
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memories.language.features import find_features
from memories.language.kinds import CONDUCT, FACTS, KINDS, LASTING, PASSING, WEIGHT_SCALE, WEIGHTS_FILE
from memories.language.tokens import tokenize

EXAMPLES = Path(__file__).with_name("examples")
FEWEST_SIGHTINGS = 2
STEPS = 150
MOMENTUM = 0.9
RATE = 0.12
# Signs and cues hold in any trade; a single word may be an accident of the examples, so it is held back more.
PENALTIES = {"sign": 0.5, "cue": 1.5, "size": 2.0, "clause": 4.0, "opening": 4.0, "tag": 5.0, "word": 2.5}
# Related kinds share part of each weight, so that a rare kind learns from its relatives.
_FAMILIES = [*((kind,) for kind in KINDS), PASSING, LASTING, CONDUCT, FACTS]


def read_examples(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Each sentence with its kind."""
    for path in sorted(paths):
        kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line[1:-1] in KINDS:
                kind = line[1:-1]
            else:
                yield line, kind


def fit(examples: list[tuple[str, str]]) -> dict[str, list[int]]:
    described = [find_features(text, tokenize(text)) for text, _ in examples]
    sightings = Counter(feature for features in described for feature in features)
    names = sorted(feature for feature, count in sightings.items() if count >= FEWEST_SIGHTINGS)
    seen = np.array([[name in features for name in names] for features in described], dtype=np.float32)
    wanted = np.array([[kind == label for kind in KINDS] for _, label in examples], dtype=np.float32)
    penalties = np.array([[PENALTIES[name.partition(":")[0]]] for name in names], dtype=np.float32)
    weights = np.rint(_descend(seen, wanted, penalties) * WEIGHT_SCALE).astype(int)
    return dict(zip(names, weights.tolist(), strict=True))


def _descend(
    seen: NDArray[np.float32], wanted: NDArray[np.float32], penalties: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Softmax regression with a squared penalty, by Nesterov's method with a step size for each feature."""
    members = np.array([[kind in family for kind in KINDS] for family in _FAMILIES], dtype=np.float32)
    sharing = members.T @ members
    rates = RATE / (penalties + 0.35 * seen.sum(axis=0)[:, None])
    weights = velocity = np.zeros((seen.shape[1], len(KINDS)), dtype=np.float32)
    for _ in range(STEPS):
        ahead = weights + MOMENTUM * velocity
        scores = seen @ ahead @ sharing
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors = odds / odds.sum(axis=1, keepdims=True) - wanted
        velocity = MOMENTUM * velocity - rates * (seen.T @ errors + penalties * ahead)
        weights = weights + velocity
    return weights @ sharing


def main() -> None:
    rows = {"feature": KINDS, **fit(list(read_examples(EXAMPLES.glob("*.txt"))))}
    lines = ("\t".join([name, *map(str, row)]) + "\n" for name, row in rows.items())
    WEIGHTS_FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
