"""The core's web, worker and beat processes. Each loads its code while `engram serve` migrates, then starts work."""

import gc
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engram_site.core import parts
from engram_site.core.home import Home
from engram_site.core.listener import LISTENER_VARIABLE

# When the CPU is short, a caller who is waiting comes before background work.
BACKGROUND_NICENESS = 5


def run_web(home: Home) -> None:
    with _loading(home):
        parts.load_web()
    parts.serve(socket.socket(fileno=int(os.environ[LISTENER_VARIABLE])), home.ready_file("web").touch, patience=3)


def run_worker(home: Home) -> None:
    os.nice(BACKGROUND_NICENESS)
    with _loading(home):
        parts.load_worker()
    parts.work(home.ready_file("worker").touch)


def run_beat(home: Home) -> None:
    os.nice(BACKGROUND_NICENESS)
    with _loading(home):
        parts.load_beat()
    parts.beat(home.run / "beat-schedule", home.ready_file("beat").touch)


@contextmanager
def _loading(home: Home) -> Iterator[None]:
    """Import without collecting garbage, keep later collections off what was imported, and wait for the database."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()
    while not home.ready_file("database").exists():
        time.sleep(0.02)
