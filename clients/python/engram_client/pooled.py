"""The usual transports: httpx, with connections kept open."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import httpx

from engram_client.encoding import is_loopback
from engram_client.errors import Unreachable
from engram_client.messages import Request, Response


class Pooled:
    def __init__(self, url: str) -> None:
        # A proxy named in the environment would be sent the token that was meant for this machine.
        self._client = httpx.Client(trust_env=not is_loopback(url))

    def send(self, request: Request) -> Response:
        with _sending(request) as arguments:
            return _response(self._client.request(**arguments))

    def close(self) -> None:
        self._client.close()


class AsyncPooled:
    def __init__(self, url: str) -> None:
        self._client = httpx.AsyncClient(trust_env=not is_loopback(url))

    async def send(self, request: Request) -> Response:
        with _sending(request) as arguments:
            return _response(await self._client.request(**arguments))

    async def close(self) -> None:
        await self._client.aclose()


@contextmanager
def _sending(request: Request) -> Iterator[dict[str, Any]]:
    arguments: dict[str, Any] = {name: getattr(request, name) for name in ("method", "url", "headers", "timeout")}
    with ExitStack() as opened:
        if request.upload:
            name, content, fields = request.upload
            stream = content if isinstance(content, bytes) else opened.enter_context(content.open("rb"))
            arguments |= {"files": {"file": (name, stream)}, "data": fields}
        try:
            yield {**arguments, "content": request.body}
        except httpx.RequestError as error:
            raise Unreachable(str(error) or type(error).__name__, isinstance(error, httpx.ConnectError)) from error


def _response(response: httpx.Response) -> Response:
    return Response(response.status_code, dict(response.headers), response.content)
