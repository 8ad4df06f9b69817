"""Starts the parts as deploy/compose.yaml does, as children of this process and on loopback alone."""

import os
import secrets
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import redis

from benchmarks.core import ENGRAM
from benchmarks.report import show_end_of
from engram_site.core import postgres
from engram_site.core.home import Home

DEPLOY = Path(__file__).parents[2] / "deploy"
WEBS, WORKERS = ("web1", "web2"), ("worker1", "worker2")
PATIENCE = 300
# Nothing here may listen beyond loopback, or add a certificate to the machine's.
_PROXY = "{{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}}\nimport {site}\n"

Process = subprocess.Popen[bytes]


class Cluster:
    def __init__(self, data: Path, logs: Path, settings: Mapping[str, str], scheme: str) -> None:
        self.data, self.logs, self.processes = data, logs, dict[str, Process]()
        self.ports = dict(zip(names := ["postgres", "redis", "proxy", *WEBS], _free_ports(len(names)), strict=True))
        self.url = f"{scheme}://127.0.0.1:{self.ports['proxy']}"
        self.web_urls = [f"http://127.0.0.1:{self.ports[web]}" for web in WEBS]
        self.database = Home(data / "database")
        self.password = secrets.token_hex(16)
        self.settings = {
            "ENGRAM_HOME": str(data / "home"),
            "ENGRAM_PUBLIC_URL": self.url,
            "DATABASE_URL": self.database_url("engram"),
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{self.ports['redis']}/0",
            "ENGRAM_METRICS_TOKEN": secrets.token_hex(16),
            **settings,
        }
        self.environment = {**os.environ, **self.settings}
        self.broker = redis.Redis("127.0.0.1", self.ports["redis"], socket_timeout=5)
        self.http = httpx.Client(timeout=60, trust_env=False)

    def database_url(self, role: str) -> str:
        return f"postgresql://{role}:{self.password}@127.0.0.1:{self.ports['postgres']}/engram"

    def engram(self, *arguments: str, **settings: str) -> subprocess.CompletedProcess[str]:
        environment = {**self.environment, **settings}
        return subprocess.run([ENGRAM, *arguments], env=environment, capture_output=True, text=True, timeout=PATIENCE)

    def output_of(self, *arguments: str) -> str:
        done = self.engram(*arguments)
        if done.returncode:
            raise RuntimeError(f"engram {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def start_services(self) -> None:
        self._create_database()
        self.start("postgres", "redis")

    def start(self, *names: str) -> None:
        """Start these parts, and wait until each works."""
        for name in names:
            self._log_of(name).touch()
        seen = {name: self._log_of(name).stat().st_size for name in names}
        self.processes |= {name: self._spawn(name) for name in names}
        for name in names:
            wait_for(f"{name} to start", lambda name=name: self._is_up(name, seen[name]))  # type: ignore[misc]

    def kill(self, name: str) -> None:
        """SIGKILL for a part and for the processes that it started."""
        if self.processes[name].poll() is None:
            family = [parent := psutil.Process(self.processes[name].pid), *parent.children(recursive=True)]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        self.processes[name].wait()

    def dead(self) -> list[str]:
        return [name for name, process in self.processes.items() if process.poll() is not None]

    def stop(self) -> None:
        for name, process in reversed(self.processes.items()):
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            self.kill(name)

    def _create_database(self) -> None:
        """Engram's own PostgreSQL programs, set up as a separate server that asks for passwords over TCP."""
        self.database.create()
        first = self._logged("postgres", postgres.start(self.database))
        try:
            wait_for("PostgreSQL's first start", lambda: postgres.accepts_connections(self.database))
            postgres.provision(self.database)
            with psycopg.connect(self.database.embedded_url(postgres.SUPERUSER)) as server:
                for role in ("engram", postgres.SUPERUSER):
                    server.execute(f"ALTER ROLE {role} PASSWORD '{self.password}'")
            (self.database.cluster / "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        finally:
            first.terminate()
            first.wait()
            postgres.unlink_socket_folder(self.database)

    def _spawn(self, name: str) -> Process:
        port = str(self.ports.get(name))
        if name == "postgres":
            network = {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}
            sizes = {"max_connections": "150", "max_wal_size": "96MB", "min_wal_size": "32MB"}
            return self._logged(name, postgres.start(self.database, network | sizes))
        environment = self.environment
        if name == "redis":
            # With a log on disk, so that killing it and wiping it are two different faults.
            kept = ["--dir", str(self.logs), "--save", "", "--appendonly", "yes", "--appenddirname", f"redis-{port}"]
            command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", port, *kept]
        elif name == "proxy":
            (self.logs / "Caddyfile").write_text(_PROXY.format(site=DEPLOY / "Caddyfile"))
            webs = " ".join(url.removeprefix("http://") for url in self.web_urls)
            folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.logs))
            environment = {**environment, **folders, "ENGRAM_WEB_ADDRESSES": webs}
            command = [_program("caddy"), "run", "--config", str(self.logs / "Caddyfile")]
        else:
            address = ["--host", "127.0.0.1", "--port", port] if name in WEBS else []
            command = [str(ENGRAM), "run", name.rstrip("12"), *address]
        with self._log_of(name).open("ab") as log:
            return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def _logged(self, name: str, process: Process) -> Process:
        def copy() -> None:
            with self._log_of(name).open("ab", buffering=0) as log:
                log.writelines(process.stdout or ())

        threading.Thread(target=copy, daemon=True).start()
        return process

    def _log_of(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def _is_up(self, name: str, log_offset: int) -> bool:
        if self.processes[name].poll() is not None:
            raise RuntimeError(f"{name} ended as it started.")
        with suppress(psycopg.OperationalError, redis.RedisError, httpx.HTTPError):
            if name == "postgres":
                return psycopg.connect(self.settings["DATABASE_URL"], connect_timeout=5).close() is None
            if name == "redis":
                return bool(self.broker.ping())
            if name in WEBS:
                return self.http.get(f"http://127.0.0.1:{self.ports[name]}/readyz").is_success
            sign = {"proxy": b"serving initial configuration", "beat": b"Scheduling"}.get(name, b"Working")
            return sign in self._log_of(name).read_bytes()[log_offset:]
        return False


@contextmanager
def services(data: Path, logs: Path, settings: Mapping[str, str] = {}, scheme: str = "http") -> Iterator[Cluster]:
    """PostgreSQL and Redis, running and empty. Whatever else is started ends with them."""
    cluster = Cluster(data, logs, settings, scheme)
    try:
        cluster.start_services()
        yield cluster
    except Exception:
        for log in sorted(logs.glob("*.log")):
            show_end_of(log)
        raise
    finally:
        cluster.stop()


def wait_for(what: str, condition: Callable[[], object], pause: float = 0.2) -> float:
    """Returns the seconds that it took."""
    began = time.monotonic()
    while not condition():
        if time.monotonic() - began > PATIENCE:
            raise TimeoutError(f"Waited {PATIENCE} s for {what}.")
        time.sleep(pause)
    return time.monotonic() - began


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SystemExit(f"This needs {name} on the PATH.")
    return path


def _free_ports(count: int) -> list[int]:
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports
