"""Clients that each send one request after another, as random users, and check every reply."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

from benchmarks.load.markers import PRIVATE, Grant, Ledger, marked_in, marker
from benchmarks.load.population import PROJECT, USERS_PER_ORGANIZATION, Member
from benchmarks.report import progress
from benchmarks.timing import Timed

MIX = {"recall": 50, "remember": 20, "brief": 10, "list": 10, "grant": 5, "revoke": 5}
PATIENCE_SECONDS = 60
NO_ANSWER = 599
FAULTS_SHOWN = 5


@dataclass
class Tally:
    calls: dict[str, list[Timed[int]]] = field(default_factory=lambda: defaultdict(list))
    leaks: int = 0
    with_borrowed: int = 0
    after_revoke: int = 0

    @property
    def statuses(self) -> Counter[int]:
        return Counter(call.result // 100 for calls in self.calls.values() for call in calls)

    def __add__(self, other: "Tally") -> "Tally":
        calls = {verb: [*self.calls.get(verb, ()), *other.calls.get(verb, ())] for verb in MIX}
        counts = (getattr(self, name) + getattr(other, name) for name in ("leaks", "with_borrowed", "after_revoke"))
        return Tally(calls, *counts)


@dataclass(frozen=True)
class Crowd:
    url: str
    members: Sequence[Member]
    # For each store, questions in its words.
    questions: Sequence[Sequence[str]]
    notes: Sequence[str]
    ledger: Ledger = field(default_factory=Ledger)


class Visitor:
    """It reads replies as bytes, since it shares the machine with the server."""

    def __init__(self, crowd: Crowd, seed: int) -> None:
        self._crowd, self._random, self.tally = crowd, random.Random(seed), Tally()
        self._connection = HTTPConnection(urlsplit(crowd.url).netloc, timeout=PATIENCE_SECONDS)
        self._faults = 0

    def step(self) -> None:
        [verb] = self._random.choices(list(MIX), list(MIX.values()))
        getattr(self, verb)(self._random.choice(self._crowd.members))

    def recall(self, member: Member) -> None:
        self._send("recall", member, "POST", "recall", query=self._question(member))

    def brief(self, member: Member) -> None:
        self._send("brief", member, "POST", "brief", task=self._question(member), project=PROJECT)

    def list(self, member: Member, query: str = "") -> None:
        self._send("list", member, "GET", f"memories{query}")

    def remember(self, member: Member) -> None:
        exposure, ending = self._random.choice([("project", ""), ("private", PRIVATE)])
        note = f"{self._random.choice(self._crowd.notes)} {marker(member.number)}{ending}"
        self._send("remember", member, "POST", "remember", note=note, project=PROJECT, exposure=exposure)

    def grant(self, owner: Member) -> None:
        first, ledger = owner.number - owner.number % USERS_PER_ORGANIZATION, self._crowd.ledger
        reader = self._random.choice(self._crowd.members[first : first + USERS_PER_ORGANIZATION])
        if reader is owner or not ledger.open(owner.number, reader.number):
            return
        if reply := self._send("grant", owner, "POST", "grants", to=reader.name, project=PROJECT):
            self.list(reader, "?borrowed=true")
            ledger.standing.append(Grant(owner.number, reader.number, json.loads(reply)["grants"][0]["id"]))

    def revoke(self, _: Member) -> None:
        """The oldest grant, while more than a fifth of the users hold one. Its reader then asks at once."""
        ledger, members = self._crowd.ledger, self._crowd.members
        try:
            grant = ledger.standing.popleft() if len(ledger.standing) > len(members) // 5 else None
        except IndexError:
            return
        if grant and self._send("revoke", members[grant.owner], "DELETE", f"grants/{grant.id}") is not None:
            ledger.close(grant.owner, grant.reader)
            self.tally.after_revoke += 1
            if self._random.random() < 0.5:
                self.list(members[grant.reader], "?borrowed=true")
            else:
                query = self._question(members[grant.owner])
                self._send("recall", members[grant.reader], "POST", "recall", query=query)

    def _question(self, member: Member) -> str:
        return self._random.choice(self._crowd.questions[member.number % len(self._crowd.questions)])

    def _send(self, verb: str, member: Member, method: str, path: str, **body: Any) -> bytes | None:
        asked_at = time.monotonic()
        status, reply = self._exchange(member, method, path, json.dumps(body).encode() if body else None)
        self.tally.calls[verb].append(Timed(status, (time.monotonic() - asked_at) * 1000))
        marked = marked_in(reply)
        self.tally.with_borrowed += any(owner != member.number for owner, _ in marked)
        if leaks := self._crowd.ledger.leaks(member.number, marked, asked_at):
            self.tally.leaks += 1
            self._show(f"LEAK: {verb} gave {member.name} memories of users {leaks}")
        if status >= 300:
            self._show(f"{verb} answered {status}: {reply[:200]!r}")
        return reply if status < 300 else None

    def _exchange(self, member: Member, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {member.token}", "Content-Type": "application/json"}
        try:
            self._connection.request(method, f"/api/v1/{path}", body, headers)
            response = self._connection.getresponse()
            return response.status, response.read()
        except (OSError, HTTPException) as error:
            self._connection.close()
            return NO_ANSWER, repr(error).encode()

    def _show(self, fault: str) -> None:
        self._faults += 1
        if self._faults <= FAULTS_SHOWN:
            progress(fault)


def keep_busy(steps: Sequence[Callable[[], object]], seconds: float) -> float:
    """Repeat each step in a thread of its own for this long. Returns the seconds until the last has ended."""
    began = time.monotonic()

    def repeat(step: Callable[[], object]) -> None:
        while time.monotonic() - began < seconds:
            step()

    with ThreadPoolExecutor(len(steps)) as threads:
        list(threads.map(repeat, steps))
    return time.monotonic() - began
