"""The usual transports: httpx, with connections kept open."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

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
            if not request.save_to:
                return _response(self._client.request(**arguments))
            with self._client.stream(**arguments) as response, _saving(response, request.save_to) as body:
                for chunk in response.iter_bytes():
                    body.write(chunk)
                return _streamed(response, body)

    def close(self) -> None:
        self._client.close()


class AsyncPooled:
    def __init__(self, url: str) -> None:
        self._client = httpx.AsyncClient(trust_env=not is_loopback(url))

    async def send(self, request: Request) -> Response:
        with _sending(request) as arguments:
            if not request.save_to:
                return _response(await self._client.request(**arguments))
            async with self._client.stream(**arguments) as response:
                with _saving(response, request.save_to) as body:
                    async for chunk in response.aiter_bytes():
                        body.write(chunk)
                    return _streamed(response, body)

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


@contextmanager
def _saving(response: httpx.Response, path: Path) -> Iterator[IO[bytes]]:
    """Where a streamed body goes. A refusal leaves the file as it was, and a broken download leaves none."""
    if not response.is_success:
        yield BytesIO()
        return
    with path.open("wb") as file:
        try:
            yield file
        except BaseException:
            if path.is_file():
                path.unlink()
            raise


def _streamed(response: httpx.Response, body: IO[bytes]) -> Response:
    return Response(response.status_code, dict(response.headers), body.getvalue() if isinstance(body, BytesIO) else b"")
