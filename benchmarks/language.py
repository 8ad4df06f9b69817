"""Accuracy and cost of the text analysis on a labelled file.

python -m benchmarks.language engineering-notes.json [--half even|odd] [--errors]
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memories.language.classification import classify
from memories.language.contradiction import compare
from memories.language.dates import find_periods
from memories.language.entities import find_entities
from memories.language.lasting import judge_lasting
from memories.language.statements import fingerprint, split_statements
from memories.language.verification import judge_claim

Row = dict[str, Any]
HALVES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}
ANCHOR = datetime(2023, 5, 24, tzinfo=UTC)


@dataclass(frozen=True)
class Measure:
    name: str
    rows: list[Row]
    counts: Callable[[Row], bool]
    is_fault: bool = False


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
    claims = data.get("claims", [])
    yield Measure("claims right", claims, lambda row: judge_claim(row["claim"], row["statement"]) == row["verdict"])


def print_accuracy(data: dict[str, list[Row]], half: slice, *, with_errors: bool) -> None:
    for measure in measures(data):
        if rows := measure.rows[half]:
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
    parser.add_argument("notes", type=Path, help="a JSON file with types, polarity, chatter, updates and compatible")
    parser.add_argument("--half", choices=HALVES, default="all", help="score every second example only")
    parser.add_argument("--errors", action="store_true", help="list the examples that were judged wrongly")
    options = parser.parse_args()
    data = json.loads(options.notes.read_text(encoding="utf-8-sig"))
    print_accuracy(data, HALVES[options.half], with_errors=options.errors)
    print_costs(data)


if __name__ == "__main__":
    main()
