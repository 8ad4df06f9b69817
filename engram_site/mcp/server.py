"""MCP over streamable HTTP, beside Django. It is stateless, so any web process can take any request."""

from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
import mcp_types
import orjson
from django.conf import settings
from django.db import connection
from django.http.request import split_domain_port, validate_host
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.actor import Actor
from accounts.errors import Forbidden, NotFound, Refusal
from engram_site.api.endpoint import caller
from engram_site.api.problems import problem_for, problem_headers
from engram_site.mcp.schemas import describe
from engram_site.mcp.tools import TOOLS
from memories.language_model.consulting import consulting

Result = TypeVar("Result")
RequestContext = ServerRequestContext[Any, Any]

INSTRUCTIONS = "Long-term memory. Recall before you start a task, and remember what will matter next time."


def create_app() -> ASGIApp:
    server = Server(
        "engram",
        version=version("engram"),
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )
    server.middleware.clear()  # The SDK traces every message by default.
    protocol = server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # `_check_origin` does this against the same hosts as Django.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await protocol(scope, receive, send)
        else:
            await (await _turn_away(scope) or protocol)({**scope, "path": "/mcp"}, receive, send)

    return guarded


async def _turn_away(scope: Scope) -> Response | None:
    headers = Headers(scope=scope)
    try:
        _check_origin(headers)
        await _as_caller(headers, lambda actor: None)
    except Refusal as refusal:
        return Response(problem_for(refusal).as_json(), refusal.status, problem_headers(refusal))
    # With no sessions there is nothing to stream or to end.
    return None if scope["method"] == "POST" else Response(status_code=405, headers={"Allow": "POST"})


def _check_origin(headers: Headers) -> None:
    origin = headers.get("origin")
    if origin and not validate_host(split_domain_port(origin.partition("://")[2])[0], settings.ALLOWED_HOSTS):
        raise Forbidden("A page of another origin cannot call this server.", code="foreign_origin")


async def _as_caller(headers: Mapping[str, str], work: Callable[[Actor], Result]) -> Result:
    def run() -> Result:
        try:
            with caller(headers) as actor:
                return work(actor)
        finally:
            connection.close()  # No Django request ends here to hand the connection back to the pool.

    return await anyio.to_thread.run_sync(consulting(run))


def list_tools(actor: Actor) -> list[mcp_types.Tool]:
    return [describe(name) for name, tool in TOOLS.items() if tool.is_open_to(actor)]


def call_tool(actor: Actor, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    if name not in TOOLS:
        raise NotFound("tool")
    return TOOLS[name].call(actor, arguments)


async def _list_tools(context: RequestContext, params: Any) -> mcp_types.ListToolsResult:
    return mcp_types.ListToolsResult(tools=await _as_caller(_headers(context), list_tools))


async def _call_tool(context: RequestContext, params: mcp_types.CallToolRequestParams) -> mcp_types.CallToolResult:
    try:
        result = await _as_caller(
            _headers(context), lambda actor: call_tool(actor, params.name, params.arguments or {})
        )
    except Refusal as refusal:
        return mcp_types.CallToolResult(content=[_text(f"{refusal.code}: {refusal.detail}")], is_error=True)
    return mcp_types.CallToolResult(content=[_text(orjson.dumps(result).decode())], structured_content=result)


def _headers(context: RequestContext) -> Mapping[str, str]:
    return context.request.headers if context.request else {}


def _text(text: str) -> mcp_types.TextContent:
    return mcp_types.TextContent(type="text", text=text)
