"""Floors on the accuracy over labelled examples, so that a rule for one case cannot quietly break many."""

from pathlib import Path

import pytest

from benchmarks.language import load, measures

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
CASES = [(path, name) for path in FILES for name in BOUNDS] + [(HERE / "held_out", name) for name in list(BOUNDS)[:4]]


@pytest.mark.parametrize(("path", "name"), CASES, ids=lambda value: getattr(value, "stem", value))
def test_accuracy_stays_within_its_bounds(path, name):
    if not path.exists():
        pytest.skip(f"{path.name} is not part of the repository")
    measure = next(measure for measure in measures(load(path)) if measure.name == name)
    least, most = BOUNDS[name]
    assert least <= sum(map(measure.counts, measure.rows)) / len(measure.rows) <= most
