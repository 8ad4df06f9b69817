"""What the comparison asks of a memory system."""

from collections.abc import Callable, Sequence
from operator import methodcaller
from typing import Any, Protocol

from benchmarks.datasets import Message
from benchmarks.timing import Timed, timed

DEPTH = 10
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class System(Protocol):
    def add_user(self, user: str) -> None:
        """Untimed."""

    def use_reranker(self, user: str, enabled: bool) -> None:
        """Untimed; holds for the searches that follow."""

    def load(self, user: str, messages: Sequence[Message]) -> None:
        """Keep the messages by the quickest route, and return once they are recallable."""

    def write(self, user: str, note: str) -> None:
        """Keep one note, and return once it is recallable."""

    def search(self, user: str, query: str) -> list[str]:
        """The ids of the best messages, best first."""


# Calls a method of a system, given by name, wherever that system runs.
Driver = Callable[..., Timed[Any]]


def driver_of(system: System) -> Driver:
    return lambda method, *arguments: timed(methodcaller(method, *arguments))(system)


def spoken(message: Message) -> str:
    """Engram is told who spoke, and questions name speakers, so the peers get the name where they search: the text."""
    return f"{message.speaker}: {message.text}"
