"""Recall with 100,000 readable memories, what they cost a small user beside them, and the disk that they take."""

import json
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import islice
from operator import eq
from pathlib import Path
from statistics import fmean

from benchmarks.client import Client, Json
from benchmarks.core import Core, core_at, temporary_core
from benchmarks.datasets import Conversation, load_locomo, load_notes, recall_at
from benchmarks.filler import Filler
from benchmarks.inside import database_of, memory_count, settle, table_sizes, vector_overlap
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import Timed, percentile, race
from benchmarks.transcripts import message_ids, record

# A held-out conversation of 509 messages. It is the small user's whole memory, and a needle in the large user's.
NEEDLE = 8
STEP = 5000
NOTES_SHARE = 0.2
EXACT_SCAN_EVERY = 4
Calls = dict[str, list[Timed[list[Json]]]]


def fill(client: Client, size: int, needle: Conversation, filler: Filler) -> None:
    """Half of the filler comes before the needle and half after, so that neither old nor new is favoured."""
    messages, notes = filler.messages(first_session=needle.messages[-1].session + 1), filler.notes()
    missing = size - len(needle.messages)
    starts = range(0, missing, STEP)
    began = time.perf_counter()
    for start in starts:
        if start == starts[len(starts) // 2]:
            record(client, needle.messages)
        count = min(STEP, missing - start)
        note_count = int(count * NOTES_SHARE)
        record(client, list(islice(messages, count - note_count)))
        client.remember_all(list(islice(notes, note_count)))
        progress(f"Loaded {start + count:,} of {missing:,} in {time.perf_counter() - began:.0f} s")


def large_user(core: Core, size: int, needle: Conversation, filler: Filler) -> Client:
    """Loaded once; a note in the home lets later runs find this user again."""
    note = core.home / "scale.json"
    if note.exists():
        kept = json.loads(note.read_text())
        if kept["size"] != size:
            raise SystemExit(f"{core.home} holds {kept['size']:,} memories. Ask for that size, or name another home.")
        core.organization = kept["organization"]
        return core.sign_in(kept["user"])
    client = core.add_user("large")
    fill(client, size, needle, filler)
    note.write_text(json.dumps({"size": size, "organization": core.organization, "user": client.name}))
    return client


def small_user(core: Core, conversation: Conversation) -> Client:
    """New for each run, because use strengthens memories and the two small users must have the same past."""
    client = core.add_user("small")
    record(client, conversation.messages)
    return client


def speed(calls: Calls, needle: Conversation) -> list[Measure]:
    base = percentile(50, calls["small, alone"])
    return [
        Measure("Large user's p50 over the LoCoMo-size p50", percentile(50, calls["large"]) / base, at_most=2.5),
        Measure("Large user's p95 over the LoCoMo-size p50", percentile(95, calls["large"]) / base, at_most=5),
        Measure(
            f"{len(needle.messages)}-memory user's p50 there, over its p50 alone",
            percentile(50, calls["small, beside large"]) / base,
            at_most=1.3,
        ),
    ]


def sameness(users: Iterable[Client], queries: Sequence[str]) -> Measure:
    """Asked with `as_of`, which records no use: two workers would strengthen the memories at different moments."""
    now = datetime.now(UTC).isoformat()
    alone, beside = ([message_ids(user.recall(query, as_of=now)) for query in queries] for user in users)
    return Measure("Its questions with the same results in the same order, share", fmean(map(eq, alone, beside)), 1)


def breakdown(calls: Calls, needle: Conversation) -> Table:
    def recall(timed_calls: Sequence[Timed[list[Json]]]) -> float:
        answers = zip(timed_calls, needle.questions, strict=False)  # The needle's questions come first.
        return fmean(recall_at(10, message_ids(call.result), question.evidence) for call, question in answers)

    rows = [(user, percentile(50, made), percentile(95, made), recall(made)) for user, made in calls.items()]
    return Table(("User", "p50, ms", "p95, ms", "Recall@10 of the real conversation"), rows)


def main() -> None:
    parser = parser_for(__doc__, "locomo", "notes")
    parser.add_argument("--size", type=positive, default=100_000, help="how many memories the large user has")
    parser.add_argument("--home", type=Path, help="keep the large database here, and load it only once")
    options = parser.parse_args()
    others = load_locomo(options.locomo)
    needle = others.pop(NEEDLE)
    if options.size <= len(needle.messages):
        parser.error(f"--size must be over {len(needle.messages)}")
    filler = Filler(others, list(load_notes(options.notes).facts.values()))
    # The other conversations' questions are the slow ones: their words are all over the filler.
    queries = [q.text for q in needle.questions] + [q.text for talk in others for q in talk.questions[::5]]

    with ExitStack() as stack:
        home = options.home or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="engram-benchmark-")))
        shared, apart = stack.enter_context(core_at(home.resolve())), stack.enter_context(temporary_core())
        large = large_user(shared, options.size, needle, filler)
        users = {"small, alone": small_user(apart, needle), "small, beside large": small_user(shared, needle)}
        stack.enter_context(database_of(shared))
        progress("Finishing the vector index")
        settle()
        progress(f"Asking {len(queries)} questions")
        same = sameness(users.values(), queries)
        calls = race({name: client.recall for name, client in {**users, "large": large}.items()}, queries)
        progress("Comparing with exact scans")
        overlap = vector_overlap(large, queries[::EXACT_SCAN_EVERY])
        count = memory_count()
        kilobytes = {table: size / count / 1000 for table, size in table_sizes().items()}

    measures = [
        *speed(calls, needle),
        same,
        Measure("Vector candidates' overlap with an exact scan", overlap, at_least=0.95),
        Measure("Disk for each memory, with indexes, kB", sum(kilobytes.values()), at_most=8),
        Measure("Memories in the database", count, at_least=options.size),
    ]
    disk = Table(("Largest tables", "kB for each memory"), list(kilobytes.items())[:5])
    Report(f"{options.size:,} readable memories", measures, [breakdown(calls, needle), disk]).publish(options.json)


if __name__ == "__main__":
    main()
