"""Engram and its peers on the same LoCoMo questions, in the same run: accuracy, search, write and bulk speed."""

import math
from argparse import Namespace
from contextlib import ExitStack
from importlib.metadata import distributions
from pathlib import Path
from statistics import fmean, pstdev

from benchmarks.core import chosen_core
from benchmarks.datasets import load_locomo, sample
from benchmarks.options import add_sampling, parser_for
from benchmarks.peers.contest import Contest, Entrant, Standing
from benchmarks.peers.engram import Engram
from benchmarks.peers.hindsight import hindsight
from benchmarks.peers.library import library
from benchmarks.peers.process import scratch_folder
from benchmarks.peers.system import Driver, driver_of
from benchmarks.report import Cell, Measure, Report, Table
from benchmarks.timing import percentile

PACKAGES = {"mem0": "mem0ai", "hindsight": "hindsight-api", "mempalace": "mempalace"}
WITH_RERANKER = ("mem0", "hindsight")
COLUMNS = (
    "System",
    "Recall@10",
    "Standard error",
    "Search p50, ms",
    "Search p95, ms",
    "Write p50, ms",
    "Bulk a second",
)


def installed(peer: str, environments: Path) -> str | None:
    """The peer's package and version, if its environment holds it."""
    folders = [str(folder) for folder in (environments / peer).glob("lib/*/site-packages")]
    return next((f"{found.name} {found.version}" for found in distributions(name=PACKAGES[peer], path=folders)), None)


def start(peer: str, environments: Path, stack: ExitStack) -> Driver:
    folder = stack.enter_context(scratch_folder()) / peer
    folder.mkdir()
    if peer == "hindsight":
        return driver_of(stack.enter_context(hindsight(environments / peer, folder)))
    return stack.enter_context(library(peer, environments / peer, folder))


def row(standing: Standing) -> list[Cell]:
    return [
        str(standing.entrant),
        fmean(standing.recalls),
        pstdev(standing.recalls) / math.sqrt(len(standing.recalls)),
        percentile(50, standing.searches),
        percentile(95, standing.searches),
        percentile(50, standing.writes),
        standing.messages_a_second,
    ]


def ratios(engram: Standing, peers: list[Standing]) -> list[Measure]:
    recall = fmean(engram.recalls) / max(fmean(peer.recalls) for peer in peers)
    search = percentile(50, engram.searches) / min(percentile(50, peer.searches) for peer in peers)
    write = percentile(50, engram.writes) / min(percentile(50, peer.writes) for peer in peers)
    bulk = engram.messages_a_second / max(peer.messages_a_second for peer in peers)
    return [
        Measure("Recall@10 over the best peer's", recall, at_least=1),
        Measure("Search p50 over the fastest peer's", search, at_most=0.25),
        Measure("Write p50 over the fastest peer's", write, at_most=0.5),
        Measure("Bulk rate over the fastest peer's", bulk, at_least=5),
    ]


def read_options() -> Namespace:
    parser = parser_for(__doc__, "locomo")
    add_sampling(parser)
    parser.set_defaults(conversations=[9, 10], every=5)
    parser.add_argument("environments", type=Path, help="a folder with a virtual environment named for each peer")
    parser.add_argument("--peers", nargs="+", choices=PACKAGES, default=list(PACKAGES), help="which to run")
    parser.add_argument("--no-rerankers", action="store_true", help="skip the slow searches, to ask more questions")
    options = parser.parse_args()
    options.environments = options.environments.resolve()
    for peer in options.peers:
        if not installed(peer, options.environments):
            parser.error(f"{PACKAGES[peer]} is not in {options.environments / peer}; docs/benchmarks.md has the steps")
    return options


def main() -> None:
    options = read_options()
    conversations = sample(load_locomo(options.locomo), options.conversations, options.every)
    with ExitStack() as stack:
        drivers = {"Engram": driver_of(Engram(stack.enter_context(chosen_core())))}
        entrants = [Entrant("Engram")]
        for peer in dict.fromkeys(options.peers):
            name = str(installed(peer, options.environments))
            drivers[name] = start(peer, options.environments, stack)
            entrants.append(Entrant(name))
            if peer in WITH_RERANKER and not options.no_rerankers:
                entrants.append(Entrant(name, reranker=True))
        engram, *peers = Contest(drivers, entrants).run(conversations)
    numbers = ", ".join(map(str, options.conversations))
    title = f"Peers: {len(engram.recalls):,} questions on LoCoMo's conversations {numbers}"
    table = Table(COLUMNS, [row(standing) for standing in (engram, *peers)])
    Report(title, ratios(engram, peers), [table]).publish(options.json)


if __name__ == "__main__":
    main()
