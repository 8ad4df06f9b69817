"""An installation driven from outside, through the `engram` command and HTTP."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from engram_site.core.home import Home
from tests.postgres import give_migrated_cluster, without_our_settings

ENGRAM = Path(sys.executable).with_name("engram")
# One client, since making one loads every certificate. It keeps no connection, since cores come and go.
_HTTP = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))


class Installation:
    def __init__(self, path, *, cwd=None, **settings):
        self.home = Home(path.resolve())
        self.cwd = cwd
        self.environment = without_our_settings() | {k: str(v) for k, v in {**settings, "ENGRAM_HOME": path}.items()}

    def start(self):
        """The first start, on a cluster that is migrated already. Tests of starting use `serve` itself."""
        give_migrated_cluster(self.home)
        self.run("serve", "--port", "0")

    def begin(self, *arguments, **settings):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**self.environment, **settings}
        return subprocess.Popen([ENGRAM, *arguments], env=environment, cwd=self.cwd, text=True, **pipes)

    def attempt(self, *arguments, typed=None, **settings):
        process = self.begin(*arguments, **settings)
        output, errors = process.communicate(typed, timeout=240)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def refusal(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    def ask(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def pids(self):
        return {process["role"]: process["pid"] for process in self.ask("status")["processes"]}

    def family(self):
        """Every process of the core, found through the process tree and not by the core's own means."""
        supervisor = psutil.Process(self.pids()["supervisor"])
        return [supervisor, *supervisor.children(recursive=True)]

    def call(self, method, path, *, token=None, files=None, **body):
        headers = {"Authorization": f"Bearer {token or self.home.owner_token_file.read_text()}"}
        url = f"{self.home.launch().local_url}/api/v1/{path}"
        content = {"files": files, "data": body} if files else {"json": body or None}
        reply = _HTTP.request(method, url, headers=headers, **content)
        assert reply.is_success, reply.text
        return reply.json()

    def recalled(self, query, **options):
        return [memory["text"] for memory in self.call("POST", "recall", query=query, **options)["results"]]

    def logs(self):
        return "".join(file.read_text() for file in self.home.logs.iterdir())


def survivors(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result
