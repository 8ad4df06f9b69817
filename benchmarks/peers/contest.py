"""The same work for every system, taken in turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from benchmarks.datasets import Conversation, recall_at
from benchmarks.filler import Filler
from benchmarks.peers.system import DEPTH, Driver
from benchmarks.report import progress
from benchmarks.timing import WARM_UP, Timed, interleaved

WRITES = 100
WARM_UP_SEARCHES = 3


@dataclass(frozen=True)
class Entrant:
    """One way of searching one system."""

    system: str
    reranker: bool = False

    def __str__(self) -> str:
        return f"{self.system} with reranker" if self.reranker else self.system


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    recalls: list[float]
    searches: list[Timed[Any]]
    writes: list[Timed[Any]]
    messages_a_second: float


class Contest:
    def __init__(self, drivers: Mapping[str, Driver], entrants: Sequence[Entrant]) -> None:
        self._drivers = drivers
        self._entrants = entrants

    def run(self, conversations: Sequence[Conversation]) -> list[Standing]:
        filler = Filler(conversations)
        self._warm_up(filler)
        rates = self._load(conversations)
        searches = self._search(conversations)
        # Last, so that no search meets these notes.
        writes = self._write(conversations[0].name, list(islice(filler.notes(), WRITES)))
        evidence = [question.evidence for talk in conversations for question in talk.questions]
        standings = []
        for entrant in self._entrants:
            calls = searches[str(entrant)]
            recalls = [recall_at(DEPTH, call.result, wanted) for call, wanted in zip(calls, evidence, strict=True)]
            standings.append(Standing(entrant, recalls, calls, writes[entrant.system], rates[entrant.system]))
        return standings

    def _warm_up(self, filler: Filler) -> None:
        progress("Warming up")
        messages = list(islice(filler.messages(first_session=1), WARM_UP))
        for drive in self._drivers.values():
            drive("add_user", "warm-up")
            drive("load", "warm-up", messages)
        self._write("warm-up", list(islice(filler.notes(), WARM_UP)))
        self._ask([("warm-up", message.text) for message in messages])

    def _load(self, conversations: Sequence[Conversation]) -> dict[str, float]:
        def load(drive: Driver, talk: Conversation) -> float:
            drive("add_user", talk.name)
            return drive("load", talk.name, talk.messages).ms / 1000

        count = sum(len(talk.messages) for talk in conversations)
        progress(f"Loading {count:,} messages")
        seconds = interleaved({name: partial(load, drive) for name, drive in self._drivers.items()}, conversations, 1)
        return {name: count / sum(taken) for name, taken in seconds.items()}

    def _search(self, conversations: Sequence[Conversation]) -> dict[str, list[Timed[Any]]]:
        asks = [(talk.name, question.text) for talk in conversations for question in talk.questions]
        progress(f"Asking {len(asks):,} questions")
        self._ask([(talk.name, m.text) for talk in conversations for m in talk.messages[:WARM_UP_SEARCHES]])
        return self._ask(asks)

    def _ask(self, asks: Sequence[tuple[str, str]]) -> dict[str, list[Timed[Any]]]:
        def search(entrant: Entrant, ask: tuple[str, str]) -> Timed[Any]:
            drive, (user, query) = self._drivers[entrant.system], ask
            drive("use_reranker", user, entrant.reranker)
            return drive("search", user, query)

        return interleaved({str(entrant): partial(search, entrant) for entrant in self._entrants}, asks)

    def _write(self, user: str, notes: Sequence[str]) -> dict[str, list[Timed[Any]]]:
        return interleaved({name: partial(drive, "write", user) for name, drive in self._drivers.items()}, notes)
