"""The web application: MCP at /mcp, OAuth at its paths, and Django everywhere else."""

from starlette.types import Receive, Scope, Send

from engram_site.core.project import set_up_django

set_up_django()

from engram_site.core.gateway import Gateway  # noqa: E402 (these import models)
from engram_site.mcp.server import create_app  # noqa: E402
from engram_site.oauth import addresses  # noqa: E402
from engram_site.oauth.server import oauth_app  # noqa: E402

# As WSGI on threads, a request costs a third of what it does under Django's own ASGI handler.
django_app = Gateway(threads=16)
mcp_app = create_app()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http" or scope["path"] in ("/mcp", "/mcp/"):
        await mcp_app(scope, receive, send)
    else:
        await (oauth_app if scope["path"] in addresses.PATHS else django_app)(scope, receive, send)
