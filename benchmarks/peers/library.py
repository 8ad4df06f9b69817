"""A peer that is a library runs in a child process from its own environment. Calls are timed inside the child."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from benchmarks.peers.process import peer_process
from benchmarks.peers.system import Driver, driver_of
from benchmarks.timing import Timed

REPOSITORY = Path(__file__).resolve().parents[2]


@contextmanager
def library(name: str, environment: Path, folder: Path) -> Iterator[Driver]:
    ours, theirs = Pipe()
    command = [str(environment / "bin" / "python"), "-m", __name__, name, str(theirs.fileno())]
    variables = {"PYTHONPATH": str(REPOSITORY), "MEM0_DIR": str(folder), "MEMPALACE_CONFIG_DIR": str(folder)}

    def drive(*call: Any) -> Timed[Any]:
        ours.send(call)
        reply: Timed[Any] = ours.recv()
        return reply

    with ours, peer_process(command, folder, variables, pass_fds=[theirs.fileno()]):
        theirs.close()  # So that the child's death ends a wait for its reply.
        yield drive


def serve(name: str, parent: "Connection[Any, Any]") -> None:
    drive = driver_of(importlib.import_module(f"benchmarks.peers.{name}").Library(Path.cwd()))
    while True:
        parent.send(drive(*parent.recv()))


if __name__ == "__main__":
    serve(sys.argv[1], Connection(int(sys.argv[2])))
