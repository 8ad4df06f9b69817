"""Floors on the accuracy over labelled examples, so that a rule for one case cannot quietly break many."""

import json
from pathlib import Path

import pytest

from benchmarks.language import measures

HERE = Path(__file__).parent
FILES = [HERE / "examples.json", HERE.parents[3] / "shared/data/engineering-notes.json"]
BOUNDS = {
    "type right": (0.85, 1),
    "polarity right": (0.85, 1),
    "lasting kept": (0.8, 1),
    "chatter kept": (0, 0.05),
    "changes caught": (0.8, 1),
    "false alarms": (0, 0.1),
}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
@pytest.mark.parametrize("name", BOUNDS)
def test_accuracy_stays_within_its_bounds(path, name):
    if not path.exists():
        pytest.skip(f"{path.name} is not part of the repository")
    measure = next(measure for measure in measures(json.loads(path.read_bytes())) if measure.name == name)
    least, most = BOUNDS[name]
    assert least <= sum(map(measure.counts, measure.rows)) / len(measure.rows) <= most
