"""Runs Django as WSGI on threads under an ASGI server, with one hand-over to a thread and one back for a request.

The body is read before a thread is taken, so a slow sender holds no thread and no database connection.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from io import SEEK_END, BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import connection
from django.http import HttpRequest, HttpResponseBase
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from accounts.errors import Refusal, TooLarge, Unavailable
from engram_site.api.problems import problem_for, problem_headers
from engram_site.operations.door import ROUTE
from engram_site.uploads import upload_limit

Result = TypeVar("Result")

_DOWNLOAD_BLOCK = 2**18


class _Handler(WSGIHandler):
    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = super().get_response(request)
        if request.resolver_match:
            request.META["asgi.scope"][ROUTE] = f"/{request.resolver_match.route}"
        return response


class Gateway:
    def __init__(self, threads: int) -> None:
        self.handler: Any = _Handler()
        self.threads = ThreadPoolExecutor(threads, thread_name_prefix="django")
        Path(settings.FILE_UPLOAD_TEMP_DIR).mkdir(mode=0o700, parents=True, exist_ok=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            body = await (self._spool(request) if _is_large_upload(request) else _buffer(request))
        except ClientDisconnect:
            return
        except Refusal as refusal:
            await _refused(request, refusal)(scope, receive, send)
            return
        with body:
            messages = await self._on_thread(self._respond, _environ(scope, body), asyncio.get_running_loop(), send)
        for message in messages:
            await send(message)

    async def _on_thread(self, work: Callable[..., Result], *arguments: Any) -> Result:
        # In a context of its own, so that nothing a request sets is left on the thread for the next.
        run = contextvars.Context().run
        return await asyncio.get_running_loop().run_in_executor(self.threads, run, work, *arguments)

    async def _spool(self, request: Request) -> IO[bytes]:
        limit = await self._on_thread(_admit, request.scope)
        # The file has no name, so not even a crash leaves it behind.
        spool = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the caller closes it)
        try:
            async for chunk in _chunks(request, limit):
                await asyncio.to_thread(spool.write, chunk)
        except BaseException as error:
            spool.close()
            if isinstance(error, OSError):
                raise Unavailable(f"The server cannot store this upload: {error.strerror}.") from None
            raise
        return spool

    def _respond(self, environ: dict[str, Any], loop: asyncio.AbstractEventLoop, send: Any) -> list[Message]:
        """The messages that are left to send. A streaming response sends its own as it goes."""
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

        response = self.handler(environ, start_response)
        try:
            if not response.streaming:
                return [start, {"type": "http.response.body", "body": response.content}]
            response.block_size = _DOWNLOAD_BLOCK  # A file's own is 4 kB, and each block is a hand-over.
            asyncio.run_coroutine_threadsafe(send(start), loop).result()
            for chunk in response:
                part = {"type": "http.response.body", "body": chunk, "more_body": True}
                asyncio.run_coroutine_threadsafe(send(part), loop).result()
            return [{"type": "http.response.body"}]
        finally:
            response.close()  # Hands this thread's database connection back.


def _is_large_upload(request: Request) -> bool:
    length = request.headers.get("content-length")
    is_multipart = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    return is_multipart and (length is None or int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _admit(scope: Scope) -> int:
    try:
        return upload_limit(WSGIRequest(_environ(scope, BytesIO())))
    finally:
        connection.close()


async def _buffer(request: Request) -> IO[bytes]:
    body = BytesIO(await read_body(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE))
    body.seek(0, SEEK_END)
    return body


async def read_body(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, limit)])


def replaying(body: bytes, receive: Receive) -> Receive:
    """For an application behind one that has read the body."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    received = 0
    if int(request.headers.get("content-length", 0)) <= limit:
        async for chunk in request.stream():
            received += len(chunk)
            if received > limit:
                break
            yield chunk
        else:
            return
    raise TooLarge(f"This request may hold at most {limit // 2**20} MB.")


def _environ(scope: Scope, body: IO[bytes]) -> dict[str, Any]:
    # Django reads as many bytes as the length says, and a chunked request states none.
    length = body.tell()
    body.seek(0)
    return {**build_environ(scope, body), "CONTENT_LENGTH": str(length)}  # type: ignore[arg-type]


def _refused(request: Request, refusal: Refusal) -> Response:
    if request.scope["path"].startswith("/api/"):
        return Response(problem_for(refusal).as_json(), refusal.status, problem_headers(refusal))
    return Response(refusal.detail, refusal.status, media_type="text/plain")
