"""The ranker's fitted numbers. `python -m benchmarks.fit_ranking` writes them."""

import json
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# By "message", "note" and "confidence", then by measurement.
Weights = dict[str, dict[str, float]]


@cache
def fitted_weights(has_words: bool) -> Weights:
    """An endpoint gives no vectors for words, so it has weights that do without late interaction."""
    weights: Weights = json.loads(WEIGHTS_FILE.read_bytes())["with_words" if has_words else "without_words"]
    return weights
