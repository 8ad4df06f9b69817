"""Requests, retries and pages, written once and without I/O. `clients` runs them, blocking or not."""

import json
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping
from copy import copy
from functools import wraps
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar, cast, overload
from urllib.parse import parse_qs, urlencode, urlsplit

from engram_client.encoding import as_form, as_json, given, header_value, server_url
from engram_client.errors import Invalid, Unreachable, foreign_reply, problem_in
from engram_client.messages import Request, Response, Result, Steps, Upload

if TYPE_CHECKING:
    from engram_client.clients import AsyncEngram, Engram

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Out = TypeVar("Out", covariant=True)
File = str | os.PathLike[str] | tuple[str, bytes]

DEFAULT_URL = "http://127.0.0.1:8765"
PAGE_SIZE = 200
FIRST_PAUSE = 0.2
LONGEST_PAUSE = 10
_TRANSIENT = {429, 502, 503, 504}


class Session:
    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        project: str | None = None,
        context: str | None = None,
        subject: str | None = None,
        timeout: float = 60,
        retries: int = 3,
    ) -> None:
        """`url` and `token` default to ENGRAM_URL and ENGRAM_TOKEN. `project` and `context` are defaults for calls."""
        self.url = server_url(url or os.environ.get("ENGRAM_URL") or DEFAULT_URL)
        self.timeout, self.retries = timeout, retries
        self._headers: dict[str, bytes] = {}
        self._adopt(os.environ.get("ENGRAM_TOKEN", "") if token is None else token, project, context, subject)

    def using(
        self,
        *,
        token: str | None = None,
        project: str | None = None,
        context: str | None = None,
        subject: str | None = None,
    ) -> Self:
        """A client on the same connections with another token, place or end user. A new token starts with no place."""
        other = copy(self)
        other._headers = dict(self._headers) if token is None else {}
        other._adopt(token, project, context, subject)
        return other

    def _adopt(self, token: str | None, project: str | None, context: str | None, subject: str | None) -> None:
        if token is not None:
            if not token.strip():
                raise Invalid("No token. Pass one, or set ENGRAM_TOKEN.")
            self._headers["Authorization"] = header_value("Authorization", f"Bearer {token.strip()}")
        named = given({"Engram-Project": project, "Engram-Context": context, "Engram-Subject": subject})
        self._headers |= {name: header_value(name, str(value)) for name, value in named.items()}

    def _run(self, steps: Steps[Any]) -> Any:
        raise NotImplementedError

    def _iterate(self, pages: "Pages[Any]") -> Any:
        raise NotImplementedError

    def _call(self, method: str, path: str, /, **fields: Any) -> Steps[Any]:
        return _decoded(self._exchange(method, path, fields))

    def _upload(self, path: str, file: File, /, **fields: Any) -> Steps[Any]:
        name, content = file if isinstance(file, tuple) else (Path(file).name, Path(file))
        request = self._request("POST", path, {})._replace(upload=Upload(name, content, as_form(fields)))
        return _decoded(self._send(request))

    def _save(self, file: str | os.PathLike[str], method: str, path: str, /, **fields: Any) -> Steps[None]:
        yield from self._send(self._carrying(method, path, fields)._replace(save_to=Path(file)))

    def _exchange(self, method: str, path: str, fields: Mapping[str, Any], key: str | None = None) -> Steps[Response]:
        return self._send(self._carrying(method, path, fields, key))

    def _carrying(self, method: str, path: str, fields: Mapping[str, Any], key: str | None = None) -> Request:
        if method in ("GET", "DELETE"):
            query = urlencode(as_form(fields), doseq=True, errors="surrogatepass")
            return self._request(method, f"{path}?{query}" if query else path, {}, key)
        request = self._request(method, path, {"Content-Type": "application/json"}, key)
        return request._replace(body=as_json(given(fields)).encode())

    def _request(self, method: str, path: str, headers: Mapping[str, str], key: str | None = None) -> Request:
        # Every attempt carries the same key, so a write whose reply was lost does not happen twice.
        once = {} if method == "GET" else {"Idempotency-Key": key or os.urandom(16).hex()}
        url = f"{self.url}/api/v1/{path.lstrip('/')}"
        return Request(method, url, {**self._headers, **headers, **once}, self.timeout)

    def _send(self, request: Request) -> Steps[Response]:
        for attempt in count():
            last, pause = attempt >= self.retries, min(FIRST_PAUSE * 2.0**attempt, LONGEST_PAUSE)
            try:
                response: Response = yield request
            except Unreachable:
                if last:
                    raise
            else:
                asked = response.headers.get("retry-after", "")
                pause = float(asked) if asked.isdecimal() else pause
                if last or response.status not in _TRANSIENT or pause > LONGEST_PAUSE:
                    break
            yield pause
        if response.status >= 300:
            raise problem_in(response)
        return response


def _decoded(exchange: Steps[Response]) -> Steps[Any]:
    response = yield from exchange
    try:
        return None if response.status == 204 else json.loads(response.body)
    except ValueError:
        raise foreign_reply(response) from None


class Pages(Generic[Out]):
    """The place reached in a list. `limit` is how many items to give in all."""

    def __init__(self, path: str, /, limit: int | None = None, **filters: Any) -> None:
        self.path, self.filters = path, filters
        self.left = float("inf") if limit is None else limit

    def fetch(self, session: Session) -> Steps[list[Any]]:
        page = yield from session._call("GET", self.path, **self.filters, limit=min(self.left, PAGE_SIZE))
        self.left = self.left - len(page["results"]) if page["next"] else 0
        # Only the cursor is taken from the link: behind a proxy its host may be one that should not get the token.
        self.filters["cursor"] = parse_qs(urlsplit(page["next"] or "").query).get("cursor", [page["next"]])[0]
        return list(page["results"])


class Verb(Protocol[Arguments, Out]):
    @overload
    def __get__(self, client: "Engram", owner: Any = None) -> Callable[Arguments, Out]: ...
    @overload
    def __get__(self, client: "AsyncEngram", owner: Any = None) -> Callable[Arguments, Coroutine[Any, Any, Out]]: ...


class Listing(Protocol[Arguments, Out]):
    @overload
    def __get__(self, client: "Engram", owner: Any = None) -> Callable[Arguments, Iterator[Out]]: ...
    @overload
    def __get__(self, client: "AsyncEngram", owner: Any = None) -> Callable[Arguments, AsyncIterator[Out]]: ...


def verb(steps: Callable[Concatenate[Any, Arguments], Steps[Result]]) -> Verb[Arguments, Result]:
    """A method that returns its result on `Engram`, and a coroutine on `AsyncEngram`."""

    @wraps(steps)
    def method(self: Session, /, *args: Arguments.args, **options: Arguments.kwargs) -> Any:
        return self._run(steps(self, *args, **options))

    return cast("Verb[Arguments, Result]", method)


def listing(pages: Callable[Concatenate[Any, Arguments], Pages[Item]]) -> Listing[Arguments, Item]:
    """A method whose items come by `for` on `Engram`, and by `async for` on `AsyncEngram`."""

    @wraps(pages)
    def method(self: Session, /, *args: Arguments.args, **options: Arguments.kwargs) -> Any:
        return self._iterate(pages(self, *args, **options))

    return cast("Listing[Arguments, Item]", method)


class AnyRoute(Session):
    @verb
    def request(
        self, method: str, path: str, /, *, idempotency_key: str | None = None, **fields: Any
    ) -> Steps[dict[str, Any]]:
        """Call any route under /api/v1/. Fields go in the query of a GET or DELETE, else in the body."""
        return (yield from _decoded(self._exchange(method.upper(), path, fields, idempotency_key))) or {}

    @listing
    def paginate(self, path: str, /, **filters: Any) -> Pages[Any]:
        """The items of any list, page after page."""
        return Pages(path, **filters)

    @verb
    def upload(self, path: str, file: File, /, **fields: Any) -> Steps[dict[str, Any]]:
        """Post a file, given as a path or as (name, bytes), to any route that takes one."""
        return self._upload(path, file, **fields)

    @verb
    def download(self, path: str, /, **fields: Any) -> Steps[bytes]:
        """The exact bytes that a route answers to a GET."""
        return (yield from self._exchange("GET", path, fields)).body
