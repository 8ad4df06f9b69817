"""A light client of the REST API: one keep-alive connection, so that timings are the server's."""

import json
import time
from collections.abc import Iterable, Iterator
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

BATCH_LIMIT = 1000
# Servers close an idle connection, the most impatient after five seconds.
IDLE_SECONDS = 3.0
POLL_SECONDS = 0.05
STALL_SECONDS = 600


class JsonConnection:
    def __init__(self, base_url: str, headers: dict[str, str]) -> None:
        self._base = urlsplit(base_url)
        self._headers = {"Content-Type": "application/json", **headers}
        self._connection = HTTPConnection(self._base.netloc, timeout=STALL_SECONDS)
        self._last_used = time.monotonic()

    def get(self, route: str) -> Json:
        return self.call("GET", route, None)

    def post(self, route: str, **body: Any) -> Json:
        return self.call("POST", route, body)

    def call(self, method: str, route: str, body: Json | None) -> Json:
        if time.monotonic() - self._last_used > IDLE_SECONDS:
            self._connection.close()
        payload = None if body is None else json.dumps(body).encode()
        self._connection.request(method, f"{self._base.path}/{route}", payload, self._headers)
        response = self._connection.getresponse()
        content = response.read()
        self._last_used = time.monotonic()
        if response.status >= 400:
            raise RuntimeError(f"{method} {route} answered {response.status}: {content[:500]!r}")
        reply: Json = json.loads(content or b"{}")
        return reply


class Client(JsonConnection):
    """One user of Engram."""

    def __init__(self, url: str, *, name: str, token: str, as_subject: bool = False) -> None:
        subject = {"Engram-Subject": name} if as_subject else {}
        super().__init__(f"{url.rstrip('/')}/api/v1", {"Authorization": f"Bearer {token}", **subject})
        self.name = name
        self.token = token

    def recall(self, query: str, **options: Any) -> list[Json]:
        results: list[Json] = self.post("recall", query=query, **options)["results"]
        return results

    def remember_all(self, notes: list[str], **place: str) -> list[list[str]]:
        """Keep the notes, and return for each the ids of the memories made from it."""
        replies: list[Json] = []
        for start in range(0, len(notes), BATCH_LIMIT):
            items = [{"note": note, **place} for note in notes[start : start + BATCH_LIMIT]]
            replies += self.post("remember/batch", items=items)["results"]
        return [[memory["id"] for memory in reply["memories"]] for reply in replies]

    def memories(self) -> Iterator[Json]:
        page = self.get("memories?limit=200")
        yield from page["results"]
        while page["next"]:
            page = self.get(f"memories?{urlsplit(page['next']).query}")
            yield from page["results"]

    def wait_until_ready(self, sources: Iterable[Json]) -> None:
        for source in sources:
            deadline = time.monotonic() + STALL_SECONDS
            while source["status"] == "pending" and time.monotonic() < deadline:
                source = self.get(f"sources/{source['id']}")
                if source["status"] == "pending":
                    time.sleep(POLL_SECONDS)
            if source["status"] != "ready":
                raise RuntimeError(f"Source {source['id']} is {source['status']}: {source['error']}")
