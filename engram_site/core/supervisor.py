"""Keeps the core's processes alive, and their logs bounded.

`engram serve` starts it with a pipe as its standard input, and writes STARTED there once the core is ready. Until
then a child's death ends everything, so that `serve` can say why. The core also ends when the pipe closes, unless
`serve` wrote DETACH.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from logging.handlers import RotatingFileHandler

from engram_site.core import postgres, processes
from engram_site.core.errors import CoreError
from engram_site.core.home import Home, Launch, write_private
from engram_site.core.listener import LISTENER_VARIABLE

FOREGROUND_VARIABLE = "CORE_IN_FOREGROUND"
STARTED = b"started\n"
DETACH = b"detach\n"

LOG_BYTES = 2_000_000
LONGEST_LOG_LINE = 4_000
# A child that keeps dying is restarted ever more slowly, until it has lived for a while.
FIRST_PAUSE, LONGEST_PAUSE, SETTLED_AFTER = 0.1, 15.0, 30.0


def supervise(home: Home) -> None:
    sys.exit(Supervisor(home).run())


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.log = open_log(home, "supervisor", "%(asctime)s %(message)s")
        self.started = False
        self.failed = False
        self.stopping = threading.Event()
        self.spawning = threading.Lock()

    def run(self) -> int:
        for request in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(request, self.stop_on_signal)
        threading.Thread(target=self.follow_starter, daemon=True).start()
        for role in processes.expected_roles(self.home)[1:]:
            threading.Thread(target=self.keep_alive, args=[role], daemon=True).start()
        try:
            self.watch_home()
        finally:
            self.shut_down()
        return int(self.failed)

    def stop_on_signal(self, *_: object) -> None:
        # From another thread: this one may have been interrupted while it held the event's lock.
        threading.Thread(target=self.stopping.set).start()

    def follow_starter(self) -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
            for line in pipe:
                self.started = self.started or line == STARTED
                if line == DETACH:
                    return
        self.stopping.set()

    def watch_home(self) -> None:
        while not self.stopping.wait(5) and self.home.run.exists():
            if self.home.embeds_database:
                postgres.link_socket_folder(self.home)  # The system may have tidied it away.

    def shut_down(self) -> None:
        self.stopping.set()
        self.home.ready_file("supervisor").unlink(missing_ok=True)
        with self.spawning:
            processes.end_children(self.home)
        postgres.unlink_socket_folder(self.home)
        if self.home.run.exists():
            self.home.record(Launch(port=self.home.launch().port))
            self.log.info("Stopped.")

    def keep_alive(self, role: str) -> None:
        log, pause = open_log(self.home, role, "%(message)s"), FIRST_PAUSE
        while not self.stopping.is_set():
            born, last_lines = time.monotonic(), deque[str](maxlen=15)
            try:
                outcome = self.run_once(role, log, last_lines)
            except (CoreError, OSError) as error:
                outcome = f"could not start: {error}"
            if self.stopping.is_set():
                return
            if not self.started:
                self.give_up("\n".join([f"The {role} process {outcome}", *last_lines]))
                return
            pause = FIRST_PAUSE if time.monotonic() - born > SETTLED_AFTER else min(pause * 2, LONGEST_PAUSE)
            self.log.info("The %s process %s Restarting it in %.1f s.", role, outcome, pause)
            self.stopping.wait(pause)

    def run_once(self, role: str, log: logging.Logger, last_lines: deque[str]) -> str:
        with self.spawning:
            if self.stopping.is_set():
                return "was not needed."
            child = self.spawn(role)
        self.log.info("Started the %s process, pid %d.", role, child.pid)
        copier = threading.Thread(target=copy_output, args=[child, log, last_lines], daemon=True)
        copier.start()
        status = child.wait()
        self.home.ready_file(role).unlink(missing_ok=True)
        if role == "postgres":
            processes.end_postgres(self.home)
        copier.join(timeout=1)
        return f"was killed by signal {-status}." if status < 0 else f"exited with status {status}."

    def spawn(self, role: str) -> subprocess.Popen[bytes]:
        if role == "postgres":
            return postgres.start(self.home)
        return subprocess.Popen(
            processes.command_line(self.home, role),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # The port stays open while the web process restarts, so callers wait and are not refused.
            pass_fds=[int(os.environ[LISTENER_VARIABLE])] if role == "web" else [],
        )

    def give_up(self, reason: str) -> None:
        self.failed = True
        try:
            write_private(self.home.run / "failure", reason, replace=False)
        finally:
            self.stopping.set()


def copy_output(child: subprocess.Popen[bytes], log: logging.Logger, last_lines: deque[str]) -> None:
    assert child.stdout is not None
    with child.stdout as output:
        while line := output.readline(LONGEST_LOG_LINE):
            text = line.decode(errors="replace").rstrip()
            last_lines.append(text)
            log.info("%s", text)


def open_log(home: Home, role: str, layout: str) -> logging.Logger:
    log = logging.Logger(role)
    file = RotatingFileHandler(home.logs / f"{role}.log", maxBytes=LOG_BYTES, backupCount=2, encoding="utf-8")
    file.setFormatter(logging.Formatter(layout))
    log.addHandler(file)
    if os.environ.get(FOREGROUND_VARIABLE):
        terminal = logging.StreamHandler()
        terminal.setFormatter(logging.Formatter(f"{role:10} | {layout}"))
        log.addHandler(terminal)
    return log
