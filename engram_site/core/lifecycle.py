"""Starts and stops the one core of a home."""

import http.client
import math
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from typing import BinaryIO
from urllib.parse import urlsplit

from engram_site.core import postgres, preparation, processes, remembered, supervisor, versions
from engram_site.core.errors import CoreError
from engram_site.core.home import DEFAULT_HOST, Home, Launch, read_if_present, settings_in_environment, write_private
from engram_site.core.listener import LISTENER_VARIABLE, listen
from engram_site.core.locks import lock

# Long enough for PostgreSQL to recover from a crash on a slow disk.
START_PATIENCE = 180
RECOVERY_PATIENCE = 30
CHILD_DEFAULTS = {
    "PYTHONUNBUFFERED": "1",
    "CELERY_SKIP_CHECKS": "1",
    "OPENBLAS_NUM_THREADS": "1",  # Requests are the unit of parallel work, and numpy's idle threads spin.
    "MALLOC_ARENA_MAX": "2",  # An arena for each thread would keep the peak of each.
}


def turn(home: Home) -> BinaryIO:
    """Held while starting or stopping, so that many commands at once act one after another."""
    return lock(home.run / "turn.lock", patience=math.inf)


def start(home: Home, *, host: str | None, port: int | None, foreground: bool) -> subprocess.Popen[bytes]:
    """Start a core and return its supervisor once it is ready. A failure leaves no process behind."""
    remembered.apply(home)
    if not os.environ.get("DATABASE_URL"):
        versions.refuse_other_cluster(home)
    stop(home)  # Whatever outlived a killed supervisor.
    with (
        lock(home.run / "core.lock", patience=2) as held,
        listen(host or DEFAULT_HOST, home.launch().port if port is None else port) as listener,
    ):
        _clear_run_files(home)
        home.record(Launch(host or DEFAULT_HOST, listener.getsockname()[1], settings_in_environment()))
        write_private(home.run / "build", versions.build())
        process = _spawn_supervisor(home, listener, held, foreground=foreground)
    assert process.stdin is not None
    try:
        _bring_up(home, process)
        remembered.keep(home)
        process.stdin.write(supervisor.STARTED + (b"" if foreground else supervisor.DETACH))
        home.ready_file("supervisor").touch()
    except BaseException:
        process.stdin.close()
        stop(home)
        raise
    return process


def restart(home: Home) -> None:
    """Put a core of the installed version in the place of the running one, with that one's address and settings."""
    launch = home.launch()
    os.environ.update(dict.fromkeys(remembered.NAMES, "") | launch.environment)
    start(home, host=launch.host, port=launch.port, foreground=False)


def await_ready(home: Home) -> None:
    """Wait for a running core, whose supervisor may be restarting a child."""
    deadline = time.monotonic() + RECOVERY_PATIENCE
    while missing := _not_ready(home):
        if time.monotonic() > deadline:
            raise CoreError(
                f"The core is running, but its {missing} process is not ready. See {home.logs / missing}.log, "
                "or run `engram stop` and then `engram serve`."
            )
        time.sleep(0.1)


def stop(home: Home) -> bool:
    """End every process of this home, and say whether there was any."""
    if not processes.find(home):
        return False
    processes.end(home, ["supervisor"], signal.SIGTERM, patience=30)
    processes.end_children(home)
    postgres.unlink_socket_folder(home)
    if home.run.exists():
        home.record(Launch(port=home.launch().port))
    return True


def attend(home: Home, process: subprocess.Popen[bytes]) -> bool:
    """Stay with a foreground core until it ends, and say whether it ended well."""
    for request in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(request, lambda *_: process.terminate())
    if process.wait() == 0:
        return True
    with turn(home):
        if not processes.is_running(home):
            stop(home)
    return False


def _web_answers(home: Home) -> bool:
    try:
        with closing(http.client.HTTPConnection(urlsplit(home.launch().local_url).netloc, timeout=2)) as web:
            web.request("GET", "/healthz", headers={"Host": "localhost"})
            return web.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False


def _clear_run_files(home: Home) -> None:
    for file in [*home.run.glob("*.ready"), home.run / "failure"]:
        file.unlink(missing_ok=True)
    home.record(Launch(port=home.launch().port))


def _spawn_supervisor(
    home: Home, listener: socket.socket, held: BinaryIO, *, foreground: bool
) -> subprocess.Popen[bytes]:
    environment = {**CHILD_DEFAULTS, **os.environ, "ENGRAM_HOME": str(home.path)}
    environment[LISTENER_VARIABLE] = str(listener.fileno())
    environment[supervisor.FOREGROUND_VARIABLE] = "1" if foreground else ""
    with (home.logs / "supervisor.log").open("ab") as log:
        return subprocess.Popen(
            processes.command_line(home, "supervisor"),
            bufsize=0,
            cwd=home.run,
            env=environment,
            # None of the caller's streams stays open in a detached core, so a pipe from `serve` ends.
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=None if foreground else log,
            pass_fds=[listener.fileno(), held.fileno()],
            start_new_session=True,
        )


def _bring_up(home: Home, process: subprocess.Popen[bytes]) -> None:
    preparation.load_project(home)
    if home.embeds_database:
        _await(home, process, lambda: "" if postgres.accepts_connections(home) else "postgres")
        postgres.provision(home)
    preparation.prepare(home)
    home.ready_file("database").touch()
    _await(home, process, lambda: _not_ready(home))


def _await(home: Home, process: subprocess.Popen[bytes], missing_role: Callable[[], str]) -> None:
    deadline = time.monotonic() + START_PATIENCE
    while role := missing_role():
        if process.poll() is not None:
            reason = read_if_present(home.run / "failure") or "Its supervisor ended."
            raise CoreError(f"The core could not start. {reason}\nThe logs are in {home.logs}.")
        if time.monotonic() > deadline:
            raise CoreError(f"The {role} process was not ready in {START_PATIENCE} s. See {home.logs / role}.log.")
        time.sleep(0.02)


def _not_ready(home: Home) -> str:
    """The first role that is not ready, or ""."""
    for role in processes.APPLICATION_ROLES:
        if not home.ready_file(role).exists():
            return role
    if home.embeds_database and not postgres.accepts_connections(home):
        return "postgres"
    return "" if _web_answers(home) else "web"
