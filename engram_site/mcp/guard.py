"""What stands before the protocol: every request needs a token and an origin of ours, or gets an HTTP error."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import orjson
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accounts.actor import Actor
from accounts.errors import Forbidden, Refusal, Unauthenticated
from engram_site.api.endpoint import caller
from engram_site.api.problems import problem_for, problem_headers
from engram_site.core.gateway import read_body, replaying
from engram_site.mcp.threads import on_thread
from engram_site.mcp.tools import TOOLS
from engram_site.oauth.addresses import challenge
from engram_site.operations.door import ROUTE
from memories.language_model.consulting import consulting

Result = TypeVar("Result")


class Admission:
    """One request's authentication. A tool call's is part of the call's own transaction, which spares it a second."""

    def __init__(self, request: Request) -> None:
        self.headers = request.headers
        self.admitted = False

    async def run(self, work: Callable[[Actor], Result]) -> Result:
        def as_caller() -> Result:
            with caller(self.headers, over_mcp=True) as actor:
                self.admitted = True
                return work(actor)

        return await on_thread(consulting(as_caller))

    async def require(self) -> None:
        if not self.admitted:
            await self.run(lambda actor: None)


def guarded(protocol: ASGIApp) -> ASGIApp:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await protocol(scope, receive, send)
            return
        request = Request({**scope, "path": "/mcp"}, receive)
        try:
            await _serve(protocol, request, scope, send)
        except ClientDisconnect:
            return
        except Refusal as refusal:
            await _refused(request, refusal)(scope, receive, send)

    return app


async def _serve(protocol: ASGIApp, request: Request, outer: Scope, send: Send) -> None:
    _check_origin(request)
    admission = request.scope["admission"] = Admission(request)
    body = await read_body(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    receive = replaying(body, request.receive)
    tool = _tool_called(body)
    if tool is None:
        await admission.require()
        await protocol(request.scope, receive, send)
        return
    if tool in TOOLS:
        outer[ROUTE] = f"/mcp {tool}"

    held: list[Message] = []

    async def hold(message: Message) -> None:
        held.append(message)

    await protocol(request.scope, receive, hold)
    # Whatever the protocol answered, nothing leaves for a caller that has not been admitted.
    await admission.require()
    for message in held:
        await send(message)


def _tool_called(body: bytes) -> str | None:
    with suppress(ValueError):
        match orjson.loads(body):
            case {"method": "tools/call", "params": {"name": str(name)}}:
                return name
    return None


def _check_origin(request: Request) -> None:
    origin = request.headers.get("origin")
    if origin and not validate_host(split_domain_port(origin.partition("://")[2])[0], settings.ALLOWED_HOSTS):
        raise Forbidden("A page of another origin cannot call this server.", code="foreign_origin")


def _refused(request: Request, refusal: Refusal) -> Response:
    headers = problem_headers(refusal)
    if isinstance(refusal, Unauthenticated):
        headers["WWW-Authenticate"] = challenge(request.headers.get("host", ""))
    return Response(problem_for(refusal).as_json(), refusal.status, headers)
