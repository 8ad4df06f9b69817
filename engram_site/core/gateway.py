"""Runs Django as WSGI on threads under an ASGI server, with one hand-over to a thread and one back for a request.

The body is read before a thread is taken, so a slow sender holds no thread and no database connection.
"""

import asyncio
import contextvars
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from accounts.errors import TooLarge
from engram_site.api.problems import problem_for, problem_headers


class Gateway:
    def __init__(self, threads: int) -> None:
        self.handler: Any = WSGIHandler()
        self.threads = ThreadPoolExecutor(threads, thread_name_prefix="django")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await _read_body(Request(scope, receive))
        except ClientDisconnect:
            return
        except TooLarge as refusal:
            await Response(problem_for(refusal).as_json(), refusal.status, problem_headers(refusal))(
                scope, receive, send
            )
            return
        # Django reads as many bytes as the length says, and a chunked request states none.
        environ = {**build_environ(scope, BytesIO(body)), "CONTENT_LENGTH": str(len(body))}  # type: ignore[arg-type]
        loop = asyncio.get_running_loop()
        # In a context of its own, so that nothing a request sets is left on the thread for the next.
        run = contextvars.Context().run
        for message in await loop.run_in_executor(self.threads, run, self._respond, environ, loop, send):
            await send(message)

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
            asyncio.run_coroutine_threadsafe(send(start), loop).result()
            for chunk in response:
                part = {"type": "http.response.body", "body": chunk, "more_body": True}
                asyncio.run_coroutine_threadsafe(send(part), loop).result()
            return [{"type": "http.response.body"}]
        finally:
            response.close()  # Hands this thread's database connection back.


async def _read_body(request: Request) -> bytes:
    limit, body = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, bytearray()
    if int(request.headers.get("content-length", 0)) <= limit:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                break
        else:
            return bytes(body)
    raise TooLarge(f"A request holds at most {limit // 2**20} MB.")
