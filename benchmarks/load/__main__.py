"""A million memories over a thousand users, and 32 clients for ten minutes: errors, leaks, memory and speed."""

import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.client import Client
from benchmarks.core import Core, core_at, temporary_core
from benchmarks.datasets import load_locomo, load_notes
from benchmarks.filler import Filler
from benchmarks.inside import database_of, memory_count, table_sizes
from benchmarks.load.markers import MOST_USERS, marker
from benchmarks.load.peer import peers_rate
from benchmarks.load.population import ORIGINALS, Member, Store, members_of, short_notes, stores_of
from benchmarks.load.traffic import Crowd, Tally, Visitor, keep_busy
from benchmarks.load.watching import quarters, watching
from benchmarks.options import parser_for, positive
from benchmarks.peers.__main__ import installed
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import percentile, race

NOTES_TO_WRITE = 20_000
PEER_SECONDS = 45
Findings = tuple[list[Measure], list[Table]]


def disk(at_least: int) -> Findings:
    count, sizes = memory_count(), table_sizes()
    measures = [
        Measure("Memories", count, at_least=at_least),
        Measure("Disk for each memory, with indexes, kB", sum(sizes.values()) / count / 1000),
    ]
    rows = [(table, size / 1e6, size / count / 1000) for table, size in islice(sizes.items(), 7)]
    return measures, [Table(("Largest tables", "MB", "kB for each memory"), rows)]


def ready_users(url: str, members: Sequence[Member], stores: Sequence[Store]) -> Findings:
    """Each asks for a message of their own. Grants that an earlier run left are ended first."""

    def finds_own(member: Member) -> bool:
        client, messages = member.client(url), stores[member.number % len(stores)].messages
        text = messages[member.number % len(messages)].text
        return f"{text} {marker(member.number)}" in [hit["text"] for hit in client.recall(text, browsing=True)]

    for member in members:
        client = member.client(url)
        while grants := client.get("grants?limit=200")["results"]:
            for grant in grants:
                client.call("DELETE", f"grants/{grant['id']}", None)
    return [Measure("Users who recall a message of their own, share", fmean(map(finds_own, members)), 1)], []


def unloaded(crowd: Crowd, stores: Sequence[Store]) -> Findings:
    """A copied user in the middle of the database, against one who kept the same texts in an empty database."""
    typical = crowd.members[max(len(crowd.members) // 2 // ORIGINALS, 1) * ORIGINALS]
    questions = crowd.questions[0]

    def found(client: Client, question: str) -> set[str]:
        return {hit["text"].rpartition(" zq")[0] for hit in client.recall(question, browsing=True)}

    with temporary_core() as empty:
        alone, among = empty.add_user("alone"), typical.client(crowd.url)
        stores[0].keep(alone, 0)
        pairs = [(found(alone, question), found(among, question)) for question in questions]
        calls = race({"alone": alone.recall, "among": among.recall}, [*questions, *questions])
    alone_ms, among_ms = (percentile(50, calls[user]) for user in ("alone", "among"))
    shared = sum(len(one & other) for one, other in pairs) / sum(len(one) for one, _ in pairs)
    return [
        Measure("A typical user's unloaded recall, p50 ms", among_ms),
        Measure("Over its p50 in an empty database", among_ms / alone_ms, at_most=2),
        Measure("Of its results there, the share that it gets here", shared, at_least=0.9),
    ], []


def loaded(core: Core, crowd: Crowd, clients: int, seconds: int) -> Findings:
    visitors = [Visitor(crowd, seed) for seed in range(clients)]
    with watching(core, seconds) as samples:
        cpu = time.process_time()
        taken = keep_busy([visitor.step for visitor in visitors], seconds)
        cpu = time.process_time() - cpu
    tally = sum((visitor.tally for visitor in visitors), Tally())
    statuses, memory = tally.statuses, {role: quarters(megabytes) for role, megabytes in samples.items()}
    measures = [
        Measure("Requests", statuses.total()),
        Measure("Requests a second", statuses[2] / taken),
        Measure("Cores that the clients used", cpu / taken),
        Measure("Server errors and requests with no answer", statuses[5], at_most=0),
        Measure("Refused requests", statuses[4], at_most=0),
        Measure("Replies with a memory that their reader may not read", tally.leaks, at_most=0),
        Measure("Replies with another's memory", tally.with_borrowed, at_least=1),
        Measure("Reads sent as soon as a revoke was answered", tally.after_revoke, at_least=1),
        *(
            Measure(f"Memory of {role}: last quarter over second", each[3] / each[1], at_most=1.1)
            for role, each in memory.items()
        ),
    ]
    times = [
        (verb, len(made), *(percentile(p, made) for p in (50, 95, 99))) for verb, made in tally.calls.items() if made
    ]
    return measures, [
        Table(("Under load", "Requests", "p50, ms", "p95, ms", "p99, ms"), times),
        Table(("MB by quarter of the run", "1", "2", "3", "4"), [(role, *each) for role, each in memory.items()]),
    ]


def read_options() -> Namespace:
    parser = parser_for(__doc__, "locomo", "notes")
    parser.add_argument("--home", type=Path, help="keep the database here, and fill it only once")
    parser.add_argument("--users", type=positive, default=1000)
    parser.add_argument("--each", type=positive, default=1000, help="how many memories a user has")
    parser.add_argument("--clients", type=positive, default=32)
    parser.add_argument("--seconds", type=positive, default=600)
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="also load Hindsight, from `benchmarks.peers`'s")
    options = parser.parse_args()
    if not 2 * ORIGINALS <= options.users <= MOST_USERS or options.each < 10:
        parser.error(f"--users is from {2 * ORIGINALS} to {MOST_USERS:,}, and --each at least 10")
    if options.peers and not installed("hindsight", options.peers):
        parser.error(f"Hindsight is not in {options.peers}; docs/benchmarks.md has the steps")
    return options


def main() -> None:
    options = read_options()
    talks, facts = load_locomo(options.locomo)[:ORIGINALS], list(load_notes(options.notes).facts.values())
    stores = stores_of(talks, facts, options.each)
    questions = [[question.text for question in talk.questions] for talk in talks]
    notes = list(islice(short_notes(Filler(talks, facts)), NOTES_TO_WRITE))
    with ExitStack() as stack:
        home = options.home or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="engram-benchmark-")))
        core = stack.enter_context(core_at(home.resolve()))
        with database_of(core):
            crowd = Crowd(core.url, members_of(core, options.users, stores), questions, notes)
            findings = [disk(options.users * options.each)]
        progress("Asking as each user, and timing one")
        findings += [ready_users(core.url, crowd.members, stores), unloaded(crowd, stores)]
        progress(f"{options.clients} clients for {options.seconds} s")
        findings.append(loaded(core, crowd, options.clients, options.seconds))
    measures, tables = ([each for found in findings for each in found[part]] for part in (0, 1))
    Report(f"{options.clients} clients, {options.users:,} users", measures, tables).publish(options.json)
    if options.peers:
        # Last and apart, so that a peer that fails costs none of the figures above.
        rates = peers_rate(options.peers, stores, crowd, options.clients, min(options.seconds, PEER_SECONDS))
        Report(f"{options.clients} clients of the fastest peer", rates).publish(None)
    sys.exit(any(measure.verdict == "MISSED" for measure in measures))


if __name__ == "__main__":
    main()
