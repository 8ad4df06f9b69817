"""Engram, with default settings, through its HTTP API."""

from collections.abc import Sequence

from benchmarks.client import Client
from benchmarks.core import Core
from benchmarks.datasets import Message
from benchmarks.transcripts import message_ids, record


class Engram:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._clients: dict[str, Client] = {}

    def add_user(self, user: str) -> None:
        self._clients[user] = self._core.add_user(user)

    def use_reranker(self, user: str, enabled: bool) -> None:
        """It has none."""

    def load(self, user: str, messages: Sequence[Message]) -> None:
        record(self._clients[user], messages)

    def write(self, user: str, note: str) -> None:
        if not self._clients[user].post("remember", note=note).get("memories"):
            raise RuntimeError("remember returned before its note was recallable")

    def search(self, user: str, query: str) -> list[str]:
        return message_ids(self._clients[user].recall(query))
