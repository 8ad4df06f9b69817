"""A core to measure, driven through the `engram` command as an operator would drive it."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.client import Client, Json
from benchmarks.report import show_end_of

ENGRAM = Path(sys.executable).with_name("engram")
# A shell that is set up for a real installation must not have its database filled by a throw-away core.
EXTERNAL_SERVICES = ("DATABASE_URL", "CELERY_BROKER_URL")


class Core:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.url = ""
        inherited = {name: value for name, value in os.environ.items() if name not in EXTERNAL_SERVICES}
        self.environment = {**inherited, "ENGRAM_HOME": str(home)}
        # New for each run, so that runs on one core never meet each other's users.
        self.organization = f"benchmark-{secrets.token_hex(4)}"

    def add_user(self, name: str) -> Client:
        user = self.ask("user", "add", f"{name}-{secrets.token_hex(3)}", "--org", self.organization)
        return Client(self.url, name=user["name"], token=user["token"])

    def sign_in(self, name: str) -> Client:
        return Client(self.url, name=name, token=self.ask("token", "add", name, "--org", self.organization)["token"])

    def ask(self, *arguments: str) -> Json:
        reply: Json = json.loads(self.run(*arguments, "--json"))
        return reply

    def run(self, *arguments: str) -> str:
        done = subprocess.run([ENGRAM, *arguments], env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"engram {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout


@contextmanager
def core_at(home: Path) -> Iterator[Core]:
    """The core of this home. If it was not running, it is started here and stopped afterwards."""
    core = Core(home)
    was_running = core.ask("status")["running"]
    try:
        if not was_running:
            core.run("serve", "--port", "0")
        core.url = core.ask("status")["url"]
        yield core
    except Exception:
        # A throw-away home takes its logs with it.
        for log in sorted(home.glob("logs/*.log")):
            show_end_of(log)
        raise
    finally:
        if not was_running:
            core.run("stop")


@contextmanager
def temporary_core() -> Iterator[Core]:
    with tempfile.TemporaryDirectory(prefix="engram-benchmark-") as folder, core_at(Path(folder)) as core:
        yield core


@contextmanager
def chosen_core() -> Iterator[Core]:
    """The core that ENGRAM_HOME names, else a throw-away one."""
    home = os.environ.get("ENGRAM_HOME")
    with core_at(Path(home)) if home else temporary_core() as core:
        yield core
