"""The embedded PostgreSQL server. It listens on a socket inside its private folder, and on no port."""

import os
import shutil
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO

import psycopg

from engram_site.core import postgres_programs as programs
from engram_site.core.errors import CoreError
from engram_site.core.home import Home
from engram_site.core.locks import lock

SUPERUSER = "postgres"
SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "max_connections": "100",
    # Shared buffers count against memory only once they are used.
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "maintenance_work_mem": "128MB",
    "dynamic_shared_memory_type": "mmap",  # A container's /dev/shm is small, and a killed server would litter it.
    "random_page_cost": "1.1",
    # Compiling a query or starting workers for it takes longer than our queries do.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "io_method": "sync",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "max_logical_replication_workers": "0",
    # Errors, their details and their statements quote rows, and rows hold memories.
    "log_min_messages": "log",
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "log_checkpoints": "off",
}


def start(home: Home, overrides: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    """Start the server, making its cluster if there is none."""
    settings = {**SETTINGS, **(overrides or {}), "cluster_name": home.tag}
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    # Every process of a server inherits this lock, so getting it proves that none is left.
    with lock(home.cluster.with_name("lock"), patience=10) as held:
        if not home.cluster.exists():
            _initialize(home, held)
        programs.hand_over(home.cluster, programs.SERVER_UID)
        link_socket_folder(home)
        # After a crash or a reboot these may name a pid that is now another program's, and the server would refuse.
        for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (home.cluster / stale).unlink(missing_ok=True)
        return programs.spawn("postgres", arguments, cluster=home.cluster, uid=programs.SERVER_UID, lock=held)


@contextmanager
def running(home: Home) -> Iterator[None]:
    """The server alone, for as long as a command needs it while the core is down."""
    with start(home) as server:
        assert server.stdout is not None
        last_lines = deque[bytes](maxlen=15)
        reader = threading.Thread(target=last_lines.extend, args=[server.stdout])
        reader.start()
        try:
            while not accepts_connections(home):
                if server.poll() is not None:
                    reader.join()
                    raise CoreError(f"PostgreSQL could not start:\n{b''.join(last_lines).decode(errors='replace')}")
                time.sleep(0.02)
            yield
        finally:
            server.send_signal(signal.SIGINT)
            reader.join()
            unlink_socket_folder(home)


def accepts_connections(home: Home) -> bool:
    try:
        _as_superuser(home, "postgres").close()
    except psycopg.OperationalError:
        return False
    return True


def provision(home: Home) -> None:
    """Make the plain role that Engram runs as, and its database with pgvector. Safe to repeat."""
    with _as_superuser(home, "template1") as connection:
        if connection.execute("SELECT FROM pg_database WHERE datname = 'engram'").rowcount:
            return
        connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
        connection.execute("DROP ROLE IF EXISTS engram")
        connection.execute("CREATE ROLE engram LOGIN")
        connection.execute("CREATE DATABASE engram OWNER engram")


def link_socket_folder(home: Home) -> None:
    link = home.socket_folder
    if link == home.cluster:
        return
    if not os.path.lexists(link):
        link.symlink_to(home.cluster)
    if link.lstat().st_uid != os.geteuid() or link.resolve() != home.cluster.resolve():
        raise CoreError(f"{link} is in the way of the database's socket. Remove it, or use a shorter ENGRAM_HOME.")


def unlink_socket_folder(home: Home) -> None:
    link = home.socket_folder
    if link != home.cluster and link.is_symlink() and link.lstat().st_uid == os.geteuid():
        link.unlink()


def _as_superuser(home: Home, database: str) -> psycopg.Connection:
    return psycopg.connect(home.embedded_url(SUPERUSER, database), autocommit=True, connect_timeout=5)


def _initialize(home: Home, held: BinaryIO) -> None:
    # Made under another name, so that an interrupted first start leaves no half of a cluster.
    draft = home.cluster.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    programs.hand_over(draft, programs.INITDB_UID)
    # Trust is safe here: the only way in is a socket in a folder that no other user can enter.
    arguments = [f"--username={SUPERUSER}", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8"]
    arguments += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--locale=C"]
    initdb = programs.spawn("initdb", arguments, cluster=draft, uid=programs.INITDB_UID, lock=held)
    output, _ = initdb.communicate()
    if initdb.returncode:
        raise CoreError(f"PostgreSQL could not create its files in {draft.parent}:\n{output.decode(errors='replace')}")
    draft.rename(home.cluster)
