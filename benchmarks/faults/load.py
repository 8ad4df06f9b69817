"""Callers that write in every way, retry as a careful client does, and keep a ledger of what was acknowledged."""

import random
import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import httpx

from benchmarks.cluster.stack import PATIENCE

PAUSE = 0.5
# Each statement that is written holds one code, by which its memory is found again.
CODE = re.compile(r"\bQ[0-9a-f]{12}\b")


@dataclass
class Ledger:
    codes: Counter[str] = field(default_factory=Counter)
    writes: Counter[str] = field(default_factory=Counter)
    files: dict[str, bytes] = field(default_factory=dict)
    lent: set[str] = field(default_factory=set)
    revoked: set[str] = field(default_factory=set)
    # The status of each attempt, with 0 for no answer.
    statuses: Counter[int] = field(default_factory=Counter)
    leaks: int = 0


class Retrying:
    """Sends a request to each web process in turn, with one Idempotency-Key, until it has an answer below 500."""

    def __init__(self, urls: list[str], token: str, statuses: Counter[int]) -> None:
        self.urls, self.statuses = cycle(urls), statuses
        self.waits_for = ""
        self.http = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        headers, deadline = {"Idempotency-Key": secrets.token_hex(16)}, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                reply = self._attempt(method, path, headers=headers, **request)
            except httpx.TransportError:
                self.statuses[0] += 1
            else:
                self.statuses[reply.status_code] += 1
                if reply.status_code < 500:
                    return reply
            time.sleep(0.3)
        raise TimeoutError(f"{method} {path} got no answer in {PATIENCE} s.")

    def _attempt(self, method: str, path: str, **request: Any) -> httpx.Response:
        self.waits_for = next(self.urls)
        try:
            return self.http.request(method, f"{self.waits_for}/api/v1/{path}", **request)
        finally:
            self.waits_for = ""

    def post(self, path: str, **body: Any) -> Any:
        return self.send("POST", path, json=body).raise_for_status().json()

    def every(self, path: str, **filters: str) -> Iterator[Any]:
        while True:
            page = self.send("GET", path, params={**filters, "limit": 200}).raise_for_status().json()
            yield from page["results"]
            if not page["next"]:
                return
            filters["cursor"] = httpx.URL(page["next"]).params["cursor"]


class Writer(threading.Thread):
    def __init__(self, urls: list[str], token: str, borrower_token: str, seed: int) -> None:
        super().__init__(daemon=True)
        self.ledger, self.random, self.stopping = Ledger(), random.Random(seed), threading.Event()
        self.owner, self.borrower = (Retrying(urls, each, self.ledger.statuses) for each in (token, borrower_token))
        self.error: Exception | None = None

    def run(self) -> None:
        steps = [
            self.remember,
            self.remember,
            self.converse,
            self.upload,
            self.lend,
            self.revoke,
            self.wrap_up,
            self.read,
        ]
        try:
            while not self.stopping.wait(self.random.uniform(0, 2 * PAUSE)):
                step = self.random.choice(steps)
                step()
                self.ledger.writes[step.__name__] += 1
        except Exception as error:
            self.error = error

    def statement(self, wording: str = "Crate {} left the depot.") -> str:
        """It enters the ledger at once, since the request that carries it is repeated until it is acknowledged."""
        code = f"Q{secrets.token_hex(6)}"
        self.ledger.codes[code] += 1
        return wording.format(code)

    def remember(self) -> str | None:
        kept = self.owner.post("remember", note=self.statement())
        return kept["memories"][0]["id"] if "memories" in kept else None  # Otherwise a worker derives it.

    def converse(self) -> None:
        # One in twenty takes a worker several steps.
        length = 140 if self.random.random() < 0.05 else 4
        messages = [{"speaker": "Ana", "text": self.statement()} for _ in range(length)]
        self.owner.post("conversations", context=secrets.token_hex(6), messages=messages)

    def upload(self) -> None:
        title, content = secrets.token_hex(6), "\n\n".join(self.statement() for _ in range(3)).encode()
        self.owner.send(
            "POST", "artifacts", data={"title": title}, files={"file": ("a.md", content)}
        ).raise_for_status()
        self.ledger.files[title] = content

    def lend(self) -> None:
        if memory := self.remember():
            self.owner.post("grants", to="borrower", memory=memory)
            self.ledger.lent.add(memory)

    def revoke(self) -> None:
        if memory := self.remember():
            [grant] = self.owner.post("grants", to="borrower", memory=memory)["grants"]
            self.owner.send("DELETE", f"grants/{grant['id']}").raise_for_status()
            self.ledger.revoked.add(memory)

    def wrap_up(self) -> None:
        """Only the recap of the closed context makes this a lasting memory."""
        context, decision = secrets.token_hex(6), self.statement("We decided to ship order {} on Fridays.")
        self.owner.post("observe", context=context, messages=[{"role": "user", "text": decision}])
        self.owner.post(f"contexts/{context}/close")

    def read(self) -> None:
        self.owner.post("recall", query="Which crate left the depot?")
        for memory in self.random.sample(sorted(self.ledger.revoked), min(len(self.ledger.revoked), 3)):
            self.ledger.leaks += self.borrower.send("GET", f"memories/{memory}").status_code != 404
