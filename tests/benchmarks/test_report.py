import json

from benchmarks.report import Measure, Report
from benchmarks.timing import Timed, interleaved, percentile


def test_a_missed_target_is_called_missed_in_the_table_and_the_json(tmp_path, capsys):
    measures = [
        Measure("low", 0.8499, at_least=0.85),
        Measure("high", 1.6, at_most=1.5),
        Measure("exact", 1.5, at_most=1.5),
        Measure("no target", 3.0),
    ]
    Report("Trial", measures).publish(tmp_path / "figures.json")
    written = json.loads((tmp_path / "figures.json").read_text())
    assert [measure["verdict"] for measure in written["measures"]] == ["MISSED", "MISSED", "met", ""]
    assert "| high | 1.600 | at most 1.5 | MISSED |" in capsys.readouterr().out


def test_percentiles_are_by_nearest_rank():
    calls = [Timed(None, ms) for ms in range(20, 0, -1)]
    assert (percentile(50, calls), percentile(95, calls)) == (10, 19)


def test_contenders_take_turns_at_going_first_and_each_gets_every_item():
    turns = []

    def contender(name):
        return lambda item: turns.append(name) or item

    results = interleaved({name: contender(name) for name in "ab"}, [1, 2, 3, 4, 5], block=2)
    assert "".join(turns) == "aabbbbaaab"
    assert results == {"a": [1, 2, 3, 4, 5], "b": [1, 2, 3, 4, 5]}
