"""Recall time of a reader who holds many grants, against an owner of the same memories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from benchmarks.client import Client
from benchmarks.core import Core, chosen_core
from benchmarks.datasets import load_locomo
from benchmarks.filler import Filler
from benchmarks.options import parser_for, positive
from benchmarks.report import Cell, Measure, Report, Table, progress
from benchmarks.timing import percentile, race

MEMORIES_IN = {"memory": 1, "context": 5, "project": 25}


@dataclass(frozen=True)
class Holding:
    """The grants that one reader holds."""

    name: str
    grantors: int
    grains: dict[str, int]  # how many grants of each grain


def holdings(grants: int) -> list[Holding]:
    contexts, projects = grants * 8 // 100, grants * 2 // 100
    return [
        Holding("single memories", 1, {"memory": grants}),
        Holding("mixed", 5, {"memory": grants - contexts - projects, "context": contexts, "project": projects}),
    ]


def keep_to_share(grantor: Client, grain: str, name: str, notes: list[str]) -> list[str]:
    """Keep the notes where a grant of this grain reaches them, and return the ids to grant."""
    if grain == "memory":
        return grantor.remember_all(notes)[0]
    place = grantor.post(f"{grain}s", name=name)["id"]
    grantor.remember_all(notes, **{grain: place})
    return [place]


def set_up(core: Core, holding: Holding, texts: Iterator[str]) -> tuple[Client, Client]:
    """A reader with these grants, and an owner of the same texts. As many again stay private to the grantors."""
    reader, owner = core.add_user("reader"), core.add_user("owner")
    grantors = cycle([core.add_user("grantor") for _ in range(holding.grantors)])
    shared: list[str] = []
    for grain, count in holding.grains.items():
        for number, grantor in enumerate(islice(grantors, count)):
            notes = list(islice(texts, MEMORIES_IN[grain]))
            for target in keep_to_share(grantor, grain, f"{grain}-{number}", notes):
                grantor.post("grants", to=reader.name, **{grain: target})
            shared += notes
    for grantor in islice(grantors, holding.grantors):
        grantor.remember_all(list(islice(texts, len(shared) // holding.grantors)))
    owner.remember_all(shared)
    return reader, owner


def readable_count(reader: Client, owner: Client) -> int:
    borrowed, owned = (sorted(memory["text"] for memory in client.memories()) for client in (reader, owner))
    if borrowed != owned:
        raise RuntimeError(f"The reader's {len(borrowed)} memories are not the owner's {len(owned)}")
    return len(owned)


def compare(core: Core, grants: int, texts: Iterator[str], queries: Sequence[str]) -> Report:
    rows: list[list[Cell]] = []
    measures = []
    for holding in holdings(grants):
        progress(f"Granting: {holding.name}")
        reader, owner = set_up(core, holding, texts)
        count = readable_count(reader, owner)
        calls = race({"reader": reader.recall, "owner": owner.recall}, queries)
        times = {(who, rank): percentile(rank, calls[who]) for rank in (50, 95) for who in calls}
        rows.append([holding.name, holding.grantors, count, *times.values()])
        ratio = times["reader", 50] / times["owner", 50]
        measures.append(Measure(f"Reader's p50 over the owner's, {holding.name}", ratio, at_most=1.5))
    columns = ("Grants", "Grantors", "Memories", "Reader p50, ms", "Owner p50, ms", "Reader p95, ms", "Owner p95, ms")
    return Report(f"A reader with {grants:,} grants", measures, [Table(columns, rows)])


def main() -> None:
    parser = parser_for(__doc__, "locomo")
    parser.add_argument("--grants", type=positive, default=1000, help="how many the reader holds")
    parser.add_argument("--every", type=positive, default=5, metavar="N", help="ask every Nth question")
    options = parser.parse_args()
    conversations = load_locomo(options.locomo)
    queries = [question.text for talk in conversations for question in talk.questions][:: options.every]
    with chosen_core() as core:
        report = compare(core, options.grants, Filler(conversations).notes(), queries)
    report.publish(options.json)


if __name__ == "__main__":
    main()
