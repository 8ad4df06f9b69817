"""A brief's time against a recall's over 10,000 memories, and how a checkup's time grows on the way there."""

import time
from itertools import cycle, islice

from benchmarks.client import BATCH_LIMIT, POLL_SECONDS, Client
from benchmarks.core import temporary_core
from benchmarks.datasets import load_locomo, load_notes
from benchmarks.filler import Filler
from benchmarks.inside import database_of, settle
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report
from benchmarks.timing import percentile, race

TYPES = ("behavioral", "terminological", "procedural", "architectural", "episodic")
LOCKED = 10


def keep(client: Client, notes: list[str]) -> None:
    items = [{"note": note, "type": kind} for note, kind in zip(notes, cycle(TYPES))]
    for start in range(0, len(items), BATCH_LIMIT):
        client.post("remember/batch", items=items[start : start + BATCH_LIMIT])


def checkup_seconds(client: Client) -> float:
    start = time.perf_counter()
    client.post("checkups")
    while not client.get("health")["checkups"][0]["finished_at"]:
        time.sleep(POLL_SECONDS)
    return time.perf_counter() - start


def main() -> None:
    parser = parser_for(__doc__, "locomo", "notes")
    parser.add_argument("--size", type=positive, default=10_000)
    options = parser.parse_args()
    notes = load_notes(options.notes)
    filler = Filler(load_locomo(options.locomo), list(notes.facts.values())).notes()
    with temporary_core() as core:
        client = core.add_user("owner")
        client.post("remember/batch", items=[{"note": note, "commitment": "locked"} for note in islice(filler, LOCKED)])
        checkup_seconds(client)  # The worker loads its libraries.
        keep(client, list(islice(filler, options.size // 4)))
        small = checkup_seconds(client)
        keep(client, list(islice(filler, options.size - options.size // 4)))
        with database_of(core):
            settle()
        large = checkup_seconds(client)
        times = race(
            {
                "recall": lambda task: client.post("recall", query=task),
                "brief": lambda task: client.post("brief", task=task),
            },
            [question.text for question in notes.questions],
        )
    recall, brief = percentile(50, times["recall"]), percentile(50, times["brief"])
    measures = [
        Measure("Recall p50, ms", recall),
        Measure("Brief p50, ms", brief),
        Measure("Brief over recall", brief / recall, at_most=2),
        Measure("Checkup, s", large),
        Measure("Checkup, over one of a quarter of the store", large / small),
    ]
    Report(f"Briefs and checkups at {options.size:,} memories", measures).publish(options.json)


if __name__ == "__main__":
    main()
