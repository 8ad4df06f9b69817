"""A large ChatGPT export: the memory that reading it takes, the rate of deriving a part of it, what that does to
other callers, and what killing the worker does to it."""

import json
import random
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.client import Client, Json
from benchmarks.core import Core, temporary_core
from benchmarks.datasets import load_locomo, load_notes, sentences
from benchmarks.filler import Filler
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress
from benchmarks.timing import Timed, percentile, timed

MESSAGES_PER_CHAT = 20
IDLE_ROUNDS = 100
PAUSE_SECONDS = 0.1
MEGABYTE = 10**6
PARTS = ("reading", "deriving", "killing")

Calls = dict[str, Callable[[], object]]


def chats(said: Sequence[str]) -> Iterator[Json]:
    """Prompts of two sentences and answers of twelve, in nodes with the bulk that real ones have."""
    chance = random.Random(0)
    while True:
        ids = [str(uuid.UUID(int=chance.getrandbits(128), version=4)) for _ in range(MESSAGES_PER_CHAT + 1)]
        at = chance.uniform(1.67e9, 1.76e9)
        mapping: Json = {ids[0]: {"id": ids[0], "message": None, "parent": None, "children": ids[1:2]}}
        for n, id in enumerate(ids[1:]):
            message = {
                "id": id,
                "author": {"role": ("user", "assistant")[n % 2], "name": None, "metadata": {}},
                "create_time": at + 30 * n,
                "content": {"content_type": "text", "parts": [" ".join(chance.choices(said, k=(2, 12)[n % 2]))]},
                "status": "finished_successfully",
                "metadata": {"request_id": id, "parent_id": ids[n], "citations": [], "model_slug": "a-model"},
                "recipient": "all",
            }
            mapping[id] = {"id": id, "message": message, "parent": ids[n], "children": ids[n + 2 : n + 3]}
        title = chance.choice(said)[:40]
        yield {"title": title, "create_time": at, "mapping": mapping, "current_node": ids[-1], "id": ids[0]}


def messages_of(chat: Json) -> list[Json]:
    return [node["message"] for node in chat["mapping"].values() if node["message"]]


def write_export(path: Path, source: Iterator[Json], size: int) -> int:
    written = 0
    with path.open("w") as file:
        while file.tell() < size:
            file.write(("," if written else "[") + json.dumps(next(source)))
            written += MESSAGES_PER_CHAT
        file.write("]")
    return written


def start_import(core: Core, user: Client, content: object, **fields: str) -> Json:
    headers, files = {"Authorization": f"Bearer {user.token}"}, {"file": ("conversations.json", content)}
    reply = httpx.post(f"{core.url}/api/v1/imports", files=files, data=fields, headers=headers, timeout=600)
    return dict(reply.raise_for_status().json())


def finished(user: Client, run: Json, meanwhile: Callable[[Json], object] = lambda run: None) -> Json:
    while (run := user.get(f"imports/{run['id']}"))["status"] == "pending":
        time.sleep(PAUSE_SECONDS)
        meanwhile(run)
    if run["status"] != "ready":
        raise RuntimeError(f"The import failed: {run['error']}")
    return run


def processes(core: Core, *roles: str) -> list[psutil.Process]:
    return [psutil.Process(each["pid"]) for each in core.ask("status")["processes"] if each["role"] in roles]


def resident(parents: Sequence[psutil.Process]) -> int:
    total = 0
    for process in (each for parent in parents for each in (parent, *parent.children())):
        # Between fork and exec a child would count its parent's pages again.
        with suppress(psutil.Error):
            is_copy = process not in parents and process.cmdline() == psutil.Process(process.ppid()).cmdline()
            total += 0 if is_copy else process.memory_info().rss
    return total


def measure_reading(core: Core, source: Iterator[Json], megabytes: int) -> list[Measure]:
    """A dry run takes the whole way of an import, but for deriving."""
    user, watched, stop = core.add_user("mover"), processes(core, "web", "worker"), threading.Event()
    samples = [resident(watched)]

    def watch() -> None:
        while not stop.wait(PAUSE_SECONDS):
            samples.append(resident(watched))

    with TemporaryDirectory() as folder:
        written = write_export(path := Path(folder, "conversations.json"), source, megabytes * MEGABYTE)
        threading.Thread(target=watch, daemon=True).start()
        with path.open("rb") as file:
            run = start_import(core, user, file, dry_run="true")
    reading_ends = [start := time.perf_counter()]
    run = finished(user, run, lambda run: run["stage"] == "reading" and reading_ends.append(time.perf_counter()))
    stop.set()
    return [
        Measure(f"Extra memory for {megabytes} MB, MB", (max(samples) - samples[0]) / MEGABYTE, at_most=300),
        Measure("Messages found", run["counts"]["messages"], at_least=written, at_most=written),
        Measure("Reading it, s", reading_ends[-1] - start),
        Measure("Its whole dry run, s", time.perf_counter() - start),
    ]


def record(user: Client, part: Sequence[Json]) -> None:
    """The same messages by the way that the bulk rate is measured."""

    def utterance(message: Json) -> Json:
        at = datetime.fromtimestamp(message["create_time"], UTC).isoformat()
        return {
            "id": message["id"],
            "speaker": message["author"]["role"],
            "text": message["content"]["parts"][0],
            "at": at,
        }

    sources = [user.post("conversations", context=c["id"], messages=list(map(utterance, messages_of(c)))) for c in part]
    user.wait_until_ready(sources)


def measure_rate(core: Core, source: Iterator[Json], count: int) -> list[Measure]:
    importer, recorder = core.add_user("importer"), core.add_user("recorder")
    importing = recording = memories = 0.0
    for _ in range(2):
        part = list(islice(source, count // 2))
        start = time.perf_counter()
        memories += finished(importer, start_import(core, importer, json.dumps(part).encode()))["counts"]["memories"]
        importing += time.perf_counter() - start
        recording += timed(partial(record, recorder))(part).ms / 1000
    return [
        Measure("Memories imported a second", memories / importing),
        Measure("That rate over the rate of `POST conversations`", recording / importing, 0.8),
    ]


def time_calls(calls: Calls, times: dict[str, list[Timed[object]]]) -> None:
    for name, call in calls.items():
        times.setdefault(name, []).append(timed(lambda call: call())(call))


def measure_others(core: Core, owner: Client, calls: Calls, part: Sequence[Json]) -> tuple[list[Measure], Table]:
    idle: dict[str, list[Timed[object]]] = {}
    busy: dict[str, list[Timed[object]]] = {}
    for _ in range(IDLE_ROUNDS):
        time.sleep(PAUSE_SECONDS)
        time_calls(calls, idle)
    finished(owner, start_import(core, owner, json.dumps(part).encode()), lambda run: time_calls(calls, busy))
    rows = [(name, *(percentile(rank, times[name]) for times in (idle, busy) for rank in (50, 95))) for name in calls]
    measures = [Measure(f"{row[0]}: p95 meanwhile over p95 when idle", row[4] / row[2], at_most=3) for row in rows]
    return measures, Table(("Call, ms", "Idle p50", "Idle p95", "Meanwhile p50", "Meanwhile p95"), rows)


def measure_killing(core: Core, part: Sequence[Json]) -> list[Measure]:
    """The memories must be those of the same import, left alone."""
    calm, disturbed, kills = core.add_user("calm"), core.add_user("disturbed"), []

    def kill_midway(run: Json) -> None:
        if not kills and run["progress"] > 0.3:
            kills.extend(processes(core, "worker"))
            for worker in kills:
                worker.kill()

    finished(calm, start_import(core, calm, json.dumps(part).encode()))
    finished(disturbed, start_import(core, disturbed, json.dumps(part).encode()), kill_midway)
    wanted, kept = (
        Counter((memory["text"], *memory["provenance"]["refs"]) for memory in user.memories())
        for user in (calm, disturbed)
    )
    return [
        Measure("Workers killed midway", len(kills), at_least=1),
        Measure(f"Of {wanted.total()} memories, lost", (wanted - kept).total(), at_most=0),
        Measure("Duplicated", (kept - wanted).total(), at_most=0),
    ]


def main() -> None:
    parser = parser_for(__doc__, "locomo", "notes")
    parser.add_argument("--megabytes", type=positive, default=500, help="of the export that is read")
    parser.add_argument("--chats", type=positive, default=200, help="how many conversations of it are derived")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="which parts to run")
    options = parser.parse_args()
    talks, notes = load_locomo(options.locomo), load_notes(options.notes)
    source = chats([sentence for talk in talks for message in talk.messages for sentence in sentences(message.text)])
    filler, questions = Filler(talks).notes(), cycle(question.text for question in notes.questions)
    with temporary_core() as core:
        owner, other = core.add_user("owner"), core.add_user("other")
        other.remember_all(list(notes.facts.values()))
        finished(owner, start_import(core, owner, json.dumps([next(source)]).encode()))
        calls: Calls = {
            "Another user's remember": lambda: other.post("remember", note=next(filler)),
            "Another user's recall": lambda: other.recall(next(questions)),
            "The importer's remember": lambda: owner.post("remember", note=next(filler)),
        }
        measures, tables = [], []
        if "reading" in options.only:
            progress("Reading the large export")
            measures += measure_reading(core, source, options.megabytes)
        if "deriving" in options.only:
            progress("Deriving, alone and beside other callers")
            measures += measure_rate(core, source, max(2, options.chats // 2))
            beside, table = measure_others(core, owner, calls, list(islice(source, options.chats)))
            measures, tables = measures + beside, [table]
        if "killing" in options.only:
            progress("Killing the worker")
            measures += measure_killing(core, list(islice(source, max(30, options.chats // 5))))
    Report("Imports", measures, tables).publish(options.json)


if __name__ == "__main__":
    main()
