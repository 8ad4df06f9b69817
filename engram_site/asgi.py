"""The web application: MCP at /mcp, and Django everywhere else."""

from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from starlette.types import Receive, Scope, Send

from engram_site.core.project import set_up_django

THREADS = 16

set_up_django()

from engram_site.mcp.server import create_app  # noqa: E402 (it imports models)

handler: Any = WSGIHandler()
# As WSGI on threads, a request costs a third of what it does under Django's own ASGI handler.
django_app: Any = WSGIMiddleware(handler, workers=THREADS)
mcp_app = create_app()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    for_mcp = scope["type"] == "lifespan" or scope["path"] in ("/mcp", "/mcp/")
    await (mcp_app if for_mcp else django_app)(scope, receive, send)
