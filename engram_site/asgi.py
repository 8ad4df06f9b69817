"""The web application: MCP at /mcp, OAuth at its paths, and Django everywhere else."""

from django.conf import settings
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from engram_site.core.project import set_up_django

set_up_django()

from engram_site.core.gateway import Gateway  # noqa: E402 (these import models)
from engram_site.mcp.server import create_app  # noqa: E402
from engram_site.oauth import addresses  # noqa: E402
from engram_site.oauth.server import oauth_app  # noqa: E402
from engram_site.operations.door import MCP_PATHS, ROUTE, Door  # noqa: E402

# As WSGI on threads, a request costs a third of what it does under Django's own ASGI handler.
django_app = Gateway(threads=16)
mcp_app = create_app()


async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http" or scope["path"] in MCP_PATHS:
        scope[ROUTE] = "/mcp"
        await mcp_app(scope, receive, send)
    elif scope["path"] in addresses.PATHS:
        scope[ROUTE] = scope["path"]
        await oauth_app(scope, receive, send)
    else:
        await django_app(scope, receive, send)


def behind_proxies(app: ASGIApp, proxies: list[str]) -> ASGIApp:
    """Believe X-Forwarded-For and X-Forwarded-Proto from these addresses, and from no others."""
    return ProxyHeadersMiddleware(app, proxies) if proxies else app  # type: ignore[arg-type, return-value]


application = behind_proxies(Door(dispatch), settings.ENGRAM_TRUSTED_PROXIES)
