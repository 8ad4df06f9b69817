"""Hindsight's server on loopback with no language model, on the PostgreSQL that it ships, through its HTTP API."""

import os
import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from pathlib import Path

from benchmarks.client import JsonConnection
from benchmarks.datasets import Message
from benchmarks.peers.process import free_port, peer_process
from benchmarks.peers.system import EMBEDDER, RERANKER, spoken

# Room for well over ten messages; the default of 4,096 would have it return about a hundred.
REPLY_TOKENS = 1024
START_SECONDS = 300


class Hindsight:
    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}/v1/default/banks"
        self._banks = JsonConnection(self._url, {})
        self._reranking: dict[str, bool] = {}
        self._message_of: dict[tuple[str, ...], str] = {}

    def on_another_connection(self) -> "Hindsight":
        twin = copy(self)
        twin._banks = JsonConnection(self._url, {})
        return twin

    def add_user(self, user: str) -> None:
        self._banks.call("PUT", user, {})

    def use_reranker(self, user: str, enabled: bool) -> None:
        if self._reranking.get(user) != enabled:
            self._banks.call("PATCH", f"{user}/config", {"updates": {"enable_reranking": enabled}})
            self._reranking[user] = enabled

    def load(self, user: str, messages: Sequence[Message]) -> None:
        items = [{"content": spoken(message), "timestamp": message.at.isoformat()} for message in messages]
        self._banks.post(f"{user}/memories", items=items)
        self._message_of |= {_key(user, spoken(message)): message.id for message in messages}

    def write(self, user: str, note: str) -> None:
        self._message_of[_key(user, note)] = ""
        self._banks.post(f"{user}/memories", items=[{"content": note}])

    def search(self, user: str, query: str) -> list[str]:
        # Without the reranker, the small budget is both quicker and more accurate than the default.
        options = {"budget": "mid" if self._reranking[user] else "low", "include": {"entities": None}}
        found = self._banks.post(f"{user}/memories/recall", query=query, max_tokens=REPLY_TOKENS, **options)
        return [self._message_of[_key(user, fact["text"])] for fact in found["results"]]


def _key(user: str, text: str) -> tuple[str, ...]:
    # Known by text: a document id for each message halves the bulk rate, and some results lack their metadata.
    return (user, *text.split())


@contextmanager
def hindsight(environment: Path, folder: Path) -> Iterator[Hindsight]:
    port = free_port()
    with _database(environment, folder / "postgres") as database_url:
        settings = {
            "HOST": "127.0.0.1",
            "PORT": str(port),
            "DATABASE_URL": database_url,
            "LLM_PROVIDER": "none",
            "EMBEDDINGS_LOCAL_MODEL": EMBEDDER,
            "RERANKER_LOCAL_MODEL": RERANKER,
            "RERANKER_LOCAL_BUCKET_BATCHING": "true",  # Its documented speed-up, with the same scores.
            "LOG_LEVEL": "warning",
        }
        variables = {f"HINDSIGHT_API_{name}": value for name, value in settings.items()}
        with peer_process([environment / "bin" / "hindsight-api"], folder, variables) as server:
            _wait_until_serving(server, port)
            yield Hindsight(port)


@contextmanager
def _database(environment: Path, home: Path) -> Iterator[str]:
    # Started apart from the server, because under root PostgreSQL needs another user.
    user = "nobody" if os.geteuid() == 0 else None
    home.mkdir()
    pg0 = shutil.copy(next(environment.glob("lib/*/site-packages/pg0/bin/pg0")), home)
    if user:
        shutil.chown(home, user)
    variables = {"HOME": str(home), "PATH": os.defpath}
    run = partial(subprocess.run, env=variables, cwd=home, user=user, stdout=subprocess.DEVNULL, check=True)
    port, password = free_port(), secrets.token_hex(16)
    run([pg0, "start", f"--port={port}", f"--password={password}", "--config=listen_addresses=127.0.0.1"])
    try:
        yield f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"
    finally:
        run([pg0, "stop"])


def _wait_until_serving(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            JsonConnection(f"http://127.0.0.1:{port}", {}).get("health")
        except ConnectionError:
            time.sleep(0.5)
        else:
            return
    raise RuntimeError("Hindsight did not start")
