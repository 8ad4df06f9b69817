"""Kills the parts of a cluster under load, wipes the broker and fills the disk. Needs redis-server."""

import errno
import json
import random
import shutil
import sys
import tempfile
import time
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.cluster.stack import WEBS, WORKERS, Cluster, services, wait_for
from benchmarks.faults.audit import faults_of, planted_faults_missed, unfinished_work
from benchmarks.faults.load import Writer
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress

WRITERS = 3
VICTIMS = [WEBS[0], WORKERS[0], "redis", "postgres", WEBS[1], WORKERS[1], "redis", "postgres"]
LARGEST_SMALL_DISK = 2**30
# Longer than a source's five tries take.
FULL_SECONDS = 75


class Storm:
    def __init__(self, cluster: Cluster, writers: list[Writer], seed: int) -> None:
        self.cluster, self.writers, self.random = cluster, writers, random.Random(seed)
        self.faults, self.casualties = Counter[str](), Counter[str]()
        self.wiped_tasks = 0

    def endure(self, name: str, fault: Callable[[], None]) -> None:
        """Cause a fault, restart what it killed as a service manager would, and wait until every caller is served."""
        progress(f"{self.faults.total() + 1}: {name}")
        time.sleep(self.random.uniform(0.5, 2))
        fault()
        self.faults[name] += 1
        before = [writer.ledger.writes.total() for writer in self.writers]
        wait_for("the callers to be served again", lambda: self._has_recovered(name, before))

    def _has_recovered(self, fault: str, counts: list[int]) -> bool:
        for part in self.cluster.dead():
            self.casualties[f"{part} after {fault}"] += 1
            self.cluster.start(part)
        for writer in self.writers:
            if writer.error:
                raise writer.error
        return all(writer.ledger.writes.total() > count for writer, count in zip(self.writers, counts, strict=True))

    def kill(self, part: str) -> None:
        wait_for("work to interrupt", lambda: self._is_working(part), pause=0.005)
        time.sleep(self.random.uniform(0, 0.03))
        self.cluster.kill(part)
        time.sleep(self.random.uniform(0, 2))
        self.cluster.start(part)

    def _is_working(self, part: str) -> bool:
        if part in (*WORKERS, "redis"):
            return bool(self.cluster.broker.hlen("unacked"))
        urls = [self.cluster.web_urls[WEBS.index(part)]] if part in WEBS else self.cluster.web_urls
        return any(writer.owner.waits_for in urls for writer in self.writers)

    def wipe_broker(self) -> None:
        """With the workers away, so that there are tasks to lose."""
        for worker in WORKERS:
            self.cluster.kill(worker)
        wait_for("tasks to pile up", lambda: self._queued() >= 10)
        self.wiped_tasks += self._queued()
        self.cluster.broker.flushall()
        self.cluster.start(*WORKERS)

    def _queued(self) -> int:
        return sum(self.cluster.broker.llen(lane) for lane in ("sources", "bulk", "recaps"))  # type: ignore[misc]

    def fill_disk(self) -> None:
        filler, deadline = self.cluster.data / "filler", time.monotonic() + FULL_SECONDS
        with filler.open("wb", buffering=0) as file:
            while time.monotonic() < deadline:
                try:
                    file.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                    time.sleep(0.1)
        filler.unlink()


def small_disk(text: str) -> Path:
    if not Path(text).is_mount() or shutil.disk_usage(text).total > LARGEST_SMALL_DISK:
        raise ArgumentTypeError("must be where a file system of at most 1 GB is mounted, since it will be filled")
    return Path(text)


def run(cluster: Cluster, rounds: int, seed: int, *, fills_disk: bool) -> Report:
    cluster.output_of("run", "prepare")
    cluster.start(*WEBS, *WORKERS, "beat")
    names = ["borrower", *(f"writer-{number}" for number in range(WRITERS))]
    borrower, *tokens = (json.loads(cluster.output_of("user", "add", name, "--json"))["token"] for name in names)
    writers = [Writer(cluster.web_urls, token, borrower, seed + number) for number, token in enumerate(tokens)]
    storm = Storm(cluster, writers, seed)
    plan = [(f"kill -9 {part.rstrip('12')}", partial(storm.kill, part)) for part in (VICTIMS * rounds)[:rounds]]
    plan += [("wiped broker", storm.wipe_broker)] + [("full disk", storm.fill_disk)] * fills_disk  # type: ignore[list-item]
    storm.random.shuffle(plan)
    for writer in writers:
        writer.start()
    for name, fault in plan:
        storm.endure(name, fault)
    for writer in writers:
        writer.stopping.set()
        writer.join()
        if writer.error:
            raise writer.error
    drained = wait_for("queued work", lambda: not unfinished_work(cluster.settings["DATABASE_URL"], borrower), pause=1)
    return _report(storm, drained)


def _report(storm: Storm, drained: float) -> Report:
    ledgers = [writer.ledger for writer in storm.writers]
    statuses = sum((ledger.statuses for ledger in ledgers), Counter[int]())
    found = [faults_of(writer) for writer in storm.writers]
    measures = [
        Measure("Operations acknowledged", sum(ledger.writes.total() for ledger in ledgers)),
        Measure("Statements in them", sum(ledger.codes.total() for ledger in ledgers)),
        Measure("Grants revoked", sum(len(ledger.revoked) for ledger in ledgers)),
        Measure("Tasks wiped from the broker", storm.wiped_tasks),
        *(Measure(name, sum(faults[name] for faults in found), at_most=0) for name in found[0]),
        Measure("Faults planted afterwards that the audit missed", planted_faults_missed(storm.writers[0]), at_most=0),
        Measure("Answers of 500", statuses[500], at_most=0),
        Measure("Seconds until queued work had finished", drained),
    ]
    tables = [
        Table(("Fault", "Times"), sorted(storm.faults.items())),
        Table(("Part that ended by itself", "Times"), sorted(storm.casualties.items())),
        Table(
            ("Status", "Attempts"), [(str(status or "no answer"), count) for status, count in sorted(statuses.items())]
        ),
    ]
    return Report("Faults under load", measures, tables)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=positive, default=56, help="how many times to kill a part")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--small-disk", type=small_disk, metavar="FOLDER", help="keep all data here, and fill it once")
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="keep the parts' logs in this folder")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="engram-faults-", dir=options.small_disk) as data,
        tempfile.TemporaryDirectory(prefix="engram-logs-") as scratch,
    ):
        logs = options.logs or Path(scratch)
        logs.mkdir(parents=True, exist_ok=True)
        with services(Path(data), logs) as cluster:
            report = run(cluster, options.rounds, options.seed, fills_disk=bool(options.small_disk))
    report.publish(options.json)
    sys.exit(any(measure.verdict == "MISSED" for measure in report.measures))


if __name__ == "__main__":
    main()
