"""One user, and a new thing of any kind for that user to act on."""

import secrets
from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx

from benchmarks.client import STALL_SECONDS, Client, Json


def session(url: str, token: str | None = None) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=STALL_SECONDS, trust_env=False)


def checked(response: httpx.Response) -> httpx.Response:
    if response.is_error:
        request = response.request
        raise RuntimeError(f"{request.method} {request.url.path}: {response.status_code} {response.text[:500]}")
    return response


def with_fields(method: str, fields: Json, encoding: str = "json") -> Json:
    """The options of a request that sends these. A `file` is a name and bytes."""
    if "file" in fields:
        return {"files": {"file": fields["file"]}, "data": {name: fields[name] for name in fields.keys() - {"file"}}}
    return {"params" if method in ("GET", "DELETE") else encoding: fields}


class Stage:
    """Each method that is named for a kind makes one, and returns its id."""

    def __init__(self, url: str, user: Client, notes: Iterator[str]) -> None:
        self.url, self.user, self._notes = url, user, notes
        self._http = session(f"{url}/api/v1", user.token)
        self._prefix, self._numbers = secrets.token_hex(3), count()
        self.helper = self.name()
        self.as_helper = self.client(self.post("agents", name=self.helper)["token"])

    def client(self, token: str) -> Client:
        return Client(self.url, name="", token=token)

    def send(self, method: str, path: str, /, **fields: Any) -> httpx.Response:
        return checked(self._http.request(method, path, **with_fields(method, fields)))

    def post(self, path: str, /, **fields: Any) -> Any:
        return self.send("POST", path, **fields).json()

    def every(self, path: str) -> Iterator[Json]:
        page = self.send("GET", path, limit=200).json()
        yield from page["results"]
        while page["next"]:
            page = self.send("GET", path, limit=200, cursor=page["next"]).json()
            yield from page["results"]

    def name(self) -> str:
        return f"n{self._prefix}-{next(self._numbers)}"

    def text(self) -> str:
        return next(self._notes)

    def file(self) -> tuple[str, bytes]:
        """Ten lines, which serve as a document and as notes to import."""
        return f"{self.name()}.md", "".join(f"- {self.text()}\n" for _ in range(10)).encode()

    def memory(self) -> Any:
        return self.post("remember", note=self.text())["memories"][0]["id"]

    def retired_memory(self) -> Any:
        return self.post(f"memories/{self.memory()}/retire")["id"]

    def source(self) -> Any:
        return self.post("remember", note=self.text())["memories"][0]["provenance"]["source"]

    def article(self) -> Any:
        return self._ready(self.post("articles", title=self.name(), text=self.text()))

    def imported(self) -> Any:
        return self._ready(self.post("imports", file=self.file()))

    def project(self) -> Any:
        return self.post("projects", name=self.name())["id"]

    def context(self) -> Any:
        return self.post("contexts", name=self.name())["id"]

    def agent(self) -> Any:
        return self.post("agents", name=self.name())["id"]

    def token(self) -> Any:
        return self.post("tokens", label=self.name())["id"]

    def grant(self) -> Any:
        return self.post("grants", to=self.helper, memory=self.memory())["grants"][0]["id"]

    def handoff(self) -> Any:
        return self.post("handoffs", to=self.helper, notes=[self.text()])["id"]

    def task(self) -> Any:
        return self.post("tasks", name=self.name())["id"]

    def recap(self) -> Any:
        """From a new sender, since each may suggest only so much in an hour."""
        sender = self.client(self.post("agents", name=self.name())["token"])
        return sender.post("suggest", to=self.user.name, items=[self.text()])["id"]

    def stored(self) -> Any:
        return self.post("vault", file=self.file())["cid"]

    def _ready(self, source: Json) -> Any:
        self.user.wait_until_ready([source])
        return source["id"]
