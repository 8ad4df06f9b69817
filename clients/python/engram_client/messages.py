"""What passes between the client's logic and whatever carries it."""

from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

Result = TypeVar("Result")


class Upload(NamedTuple):
    name: str
    content: Path | bytes
    fields: Mapping[str, Any]


class Request(NamedTuple):
    method: str
    url: str
    headers: Mapping[str, str | bytes]
    timeout: float
    body: bytes | None = None
    upload: Upload | None = None
    # Where the body of a successful response goes as it arrives. The `Response` then has none.
    save_to: Path | None = None


class Response(NamedTuple):
    status: int
    # Names are in lower case.
    headers: Mapping[str, str]
    body: bytes


# Logic that does no I/O of its own: it yields a request to send or seconds to wait, and is told the response.
Steps = Generator[Request | float, Any, Result]


class Transport(Protocol):
    def send(self, request: Request) -> Response:
        """Raises `Unreachable` if no response comes."""

    def close(self) -> None: ...
