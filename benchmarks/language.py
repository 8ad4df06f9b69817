"""Accuracy and cost of the text analysis on labelled examples.

python -m benchmarks.language FILE.json|FOLDER [--errors]
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memories.language.classification import classify
from memories.language.contradiction import compare
from memories.language.dates import find_periods
from memories.language.english.fit_kinds import read_examples
from memories.language.entities import find_entities
from memories.language.kinds import CONDUCT, LASTING
from memories.language.lasting import judge_lasting
from memories.language.statements import fingerprint, split_statements
from memories.language.verification import judge_claim

Row = dict[str, Any]
TYPE_OF_KIND = dict.fromkeys(CONDUCT, "behavioral") | {
    "term": "terminological",
    "procedure": "procedural",
    "design": "architectural",
    "event": "episodic",
}
ANCHOR = datetime(2023, 5, 24, tzinfo=UTC)


@dataclass(frozen=True)
class Measure:
    name: str
    rows: list[Row]
    counts: Callable[[Row], bool]
    is_fault: bool = False


def load(path: Path) -> dict[str, list[Row]]:
    """A JSON file of labelled rows, or a folder of sentences listed under their kinds."""
    if not path.is_dir():
        return defaultdict(list, json.loads(path.read_bytes()))
    examples = list(read_examples(path.glob("*.txt")))
    return defaultdict(
        list,
        types=[{"type": TYPE_OF_KIND[kind], "text": text} for text, kind in examples if kind in TYPE_OF_KIND],
        polarity=[{"polarity": kind, "text": text} for text, kind in examples if kind in ("directive", "constraint")],
        chatter=[{"keep": kind in LASTING, "text": text} for text, kind in examples],
    )


def measures(data: dict[str, list[Row]]) -> Iterator[Measure]:
    lasting = [row for row in data["chatter"] if row["keep"]]
    passing = [row for row in data["chatter"] if not row["keep"]]
    yield Measure("type right", data["types"], lambda row: classify(row["text"]).type == row["type"])
    yield Measure("polarity right", data["polarity"], lambda row: classify(row["text"]).polarity == row["polarity"])
    yield Measure("lasting kept", lasting, lambda row: judge_lasting(row["text"]) == "keep")
    yield Measure("lasting dropped", lasting, lambda row: judge_lasting(row["text"]) == "drop", is_fault=True)
    yield Measure("chatter kept", passing, lambda row: judge_lasting(row["text"]) == "keep", is_fault=True)
    yield Measure("chatter unsure", passing, lambda row: judge_lasting(row["text"]) == "unsure", is_fault=True)
    changed, compatible = data["updates"], data["compatible"]
    yield Measure("changes caught", changed, lambda row: compare(row["old"], row["new"]) == "conflict")
    yield Measure(
        "changes called compatible", changed, lambda row: compare(row["old"], row["new"]) == "compatible", True
    )
    yield Measure("false alarms", compatible, lambda row: compare(row["a"], row["b"]) == "conflict", is_fault=True)
    yield Measure("compatible unsure", compatible, lambda row: compare(row["a"], row["b"]) == "unsure", is_fault=True)
    claims = data["claims"]
    yield Measure("claims right", claims, lambda row: judge_claim(row["claim"], row["statement"]) == row["verdict"])


def print_accuracy(data: dict[str, list[Row]], *, with_errors: bool) -> None:
    for measure in measures(data):
        if rows := measure.rows:
            count = sum(map(measure.counts, rows))
            print(f"{measure.name:28}{count:4}/{len(rows):<4}{count / len(rows):6.0%}")
        for row in rows if with_errors else []:
            if measure.counts(row) == measure.is_fault:
                print("    ", *row.values(), sep=" | ")


def print_costs(data: dict[str, list[Row]]) -> None:
    pairs = [(row["old"], row["new"]) for row in data["updates"]]
    texts = [(row["text"],) for name in ("types", "polarity", "chatter") for row in data[name]]
    dated = [(text, ANCHOR) for (text,) in texts]
    jobs: list[tuple[Callable[..., object], list[Any]]] = [
        *((function, texts) for function in (find_entities, split_statements, fingerprint, classify, judge_lasting)),
        (find_periods, dated),
        (compare, pairs),
        (judge_claim, pairs),
    ]
    for function, calls in (job for job in jobs if job[1]):
        started = time.process_time()
        for arguments in calls:
            function(*arguments)
        print(f"{function.__name__:28}{(time.process_time() - started) / len(calls) * 1e6:6.0f} µs of CPU a call")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path, help="a JSON file of labelled rows, or a folder of sentences by kind")
    parser.add_argument("--errors", action="store_true", help="list the examples that were judged wrongly")
    options = parser.parse_args()
    data = load(options.notes)
    print_accuracy(data, with_errors=options.errors)
    print_costs(data)


if __name__ == "__main__":
    main()
