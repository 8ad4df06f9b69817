"""The memory of a core's processes over time."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import median

import psutil

from benchmarks.core import Core

SAMPLES = 60


@contextmanager
def watching(core: Core, seconds: float) -> Iterator[dict[str, list[float]]]:
    """Megabytes for each role. A process that has ended raises when the block does."""
    roles = {each["role"]: psutil.Process(each["pid"]) for each in core.ask("status")["processes"]}
    samples: dict[str, list[float]] = defaultdict(list)
    over = threading.Event()

    def watch() -> None:
        while not over.wait(seconds / SAMPLES):
            for role, process in roles.items():
                children = process.children(recursive=True) if role != "supervisor" else []
                samples[role].append(sum(map(_megabytes, [process, *children])))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        over.set()
        watcher.join()
    if ended := [role for role, process in roles.items() if not process.is_running()]:
        raise RuntimeError(f"These ended under the load: {', '.join(ended)}")


def _megabytes(process: psutil.Process) -> float:
    """Its share of what it shares, where the system tells: each Postgres process maps the same buffers."""
    with suppress(psutil.NoSuchProcess):
        used = process.memory_full_info()
        return float(getattr(used, "pss", used.uss)) / 1e6
    return 0


def quarters(samples: list[float]) -> list[float]:
    return [median(samples[len(samples) * n // 4 : len(samples) * (n + 1) // 4]) for n in range(4)]
