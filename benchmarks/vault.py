"""How much more memory the server and the client need while a large object is stored and retrieved over HTTP.

It uses the stores of ENGRAM_VAULT_STORES, and needs free disk for five times the object.
"""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import psutil
from engram_client import Engram

from benchmarks.core import chosen_core
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table, progress

MB = 2**20
SAMPLE_SECONDS = 0.02


def watch(work: Callable[[], object], groups: Sequence[Sequence[psutil.Process]], idle: Sequence[int]) -> list[float]:
    """The seconds that it took, and how many MB each group of processes rose above its idle size."""
    # From the smaller size, so that neither memory kept since the start nor memory given back hides any.
    idle = [min(base, resident(group)) for base, group in zip(idle, groups, strict=True)]
    peaks, start = list(idle), time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(work)
        while wait([running], SAMPLE_SECONDS).not_done:
            peaks = [max(peak, resident(group)) for peak, group in zip(peaks, groups, strict=True)]
    running.result()
    return [time.perf_counter() - start, *((peak - base) / MB for peak, base in zip(peaks, idle, strict=True))]


def resident(processes: Sequence[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)


def sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def write_random(path: Path, megabytes: int) -> None:
    with path.open("wb") as file:
        for _ in range(megabytes):
            file.write(os.urandom(MB))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--megabytes", type=positive, default=1024, help="the size of the object")
    options = parser.parse_args()
    rows: list[tuple[str | float, ...]] = []
    with chosen_core() as core, tempfile.TemporaryDirectory(dir=core.home) as folder:
        engram = Engram(core.url, core.add_user("keeper").token, timeout=3600, retries=0)
        sent, received = Path(folder, "sent"), Path(folder, "received")
        write_random(sent, options.megabytes)
        # A small one first, so that the libraries of the stores are loaded.
        engram.retrieve(small := engram.store(("small", b"small"), encrypt=True)["cid"])
        engram.purge(small)
        roles = core.ask("status")["processes"]
        groups = [[psutil.Process(p["pid"]) for p in roles if p["role"] in ("web", "worker")], [psutil.Process()]]
        idle = list(map(resident, groups))
        for form, encrypt in (("plain", False), ("encrypted", True)):
            progress(f"Storing and retrieving {options.megabytes} MB, {form}")
            rows.append((f"Store, {form}", *watch(partial(engram.store, sent, encrypt=encrypt), groups, idle)))
            [held] = engram.vault_objects()
            rows.append((f"Retrieve, {form}", *watch(partial(engram.retrieve_to, held["cid"], received), groups, idle)))
            if sha256(received) != sha256(sent):
                raise RuntimeError("Other bytes came back.")
            engram.purge(held["cid"])
    measures = [
        Measure("Object, MB", options.megabytes),
        Measure("Replicas", held["replicas"]),
        Measure("Most extra memory in the server, MB", max(float(row[2]) for row in rows), at_most=100),
        Measure("Most extra memory in the client, MB", max(float(row[3]) for row in rows), at_most=100),
    ]
    Report("Vault", measures, [Table(("Step", "Seconds", "Server, MB", "Client, MB"), rows)]).publish(options.json)


if __name__ == "__main__":
    main()
