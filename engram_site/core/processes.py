"""Finds and ends a home's processes. They are known by the home's tag on their command lines, never by a saved pid."""

import os
import signal
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import psutil

from engram_site.core.home import Home
from engram_site.core.postgres_programs import SERVER_UID

ENTRY_POINT = "engram_site.core"
APPLICATION_ROLES = ("web", "worker", "beat")
# PostgreSQL's own children: its connections and background jobs.
POSTGRES_CHILD = "postgres-child"
ROLES = ("supervisor", "postgres", *APPLICATION_ROLES, POSTGRES_CHILD)


@dataclass(frozen=True)
class Member:
    role: str
    process: psutil.Process


def command_line(home: Home, role: str) -> list[str]:
    # -P keeps the working directory off the import path.
    return [sys.executable, "-P", "-m", ENTRY_POINT, role, home.tag]


def expected_roles(home: Home) -> list[str]:
    external = "DATABASE_URL" in home.launch().environment
    return ["supervisor", *([] if external else ["postgres"]), *APPLICATION_ROLES]


def find(home: Home, roles: Collection[str] = ROLES) -> list[Member]:
    tag, members = home.tag, []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            role = _role(process.cmdline(), tag)
            if role in roles and process.uids().real in (os.getuid(), SERVER_UID):
                members.append(Member(role, process))
    return sorted(members, key=lambda member: (ROLES.index(member.role), member.process.pid))


def is_running(home: Home) -> bool:
    """A core that is still starting, or already stopping, is not running."""
    return home.ready_file("supervisor").exists() and bool(find(home, ["supervisor"]))


def end(home: Home, roles: Collection[str], request: signal.Signals, *, patience: float) -> None:
    """Ask the processes of these roles to end, and kill those that have not in `patience` seconds."""
    _send(find(home, roles), request)
    _send(find(home, roles), signal.SIGCONT)  # A suspended process could not obey.
    deadline = time.monotonic() + patience
    while members := find(home, roles):
        if time.monotonic() >= deadline:
            _send(members, signal.SIGKILL)
        time.sleep(0.05)


def end_postgres(home: Home) -> None:
    end(home, ["postgres"], signal.SIGINT, patience=15)  # Its "fast" shutdown, with a checkpoint.
    end(home, [POSTGRES_CHILD], signal.SIGQUIT, patience=2)


def end_children(home: Home) -> None:
    end(home, APPLICATION_ROLES, signal.SIGTERM, patience=6)
    end_postgres(home)


def _send(members: list[Member], request: signal.Signals) -> None:
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.process.send_signal(request)


def _role(arguments: list[str], tag: str) -> str:
    match arguments:
        case [_, "-P", "-m", module, role, last] if (module, last) == (ENTRY_POINT, tag):
            return role
        case [program, *_, last] if program.endswith("/postgres") and last == f"--cluster_name={tag}":
            return "postgres"
    return POSTGRES_CHILD if " ".join(arguments).startswith(f"postgres: {tag}: ") else ""
