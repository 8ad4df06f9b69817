"""The OAuth endpoints and their metadata, beside Django. None of them fetches a URL."""

from functools import lru_cache
from urllib.parse import parse_qs

from mcp.server.auth.routes import create_auth_routes, create_protected_resource_routes
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from pydantic import AnyHttpUrl, ConfigDict, TypeAdapter
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.errors import TooLarge
from engram_site.core.gateway import read_body, replaying
from engram_site.oauth.addresses import RESOURCE_METADATA, issuer_for, names_us
from engram_site.oauth.consent import SCOPES
from engram_site.oauth.provider import Provider

MAX_BODY = 2**14
# RFC 8414 compares issuers exactly, and by default a slash would be added.
_EXACT_URL = TypeAdapter(AnyHttpUrl, config=ConfigDict(url_preserve_empty_path=True))
_NEEDS_HTTPS = "OAuth needs HTTPS. Serve Engram behind it, and set ENGRAM_PUBLIC_URL to that address."


async def oauth_app(scope: Scope, receive: Receive, send: Send) -> None:
    request = Request(scope, receive)
    try:
        body = await read_body(request, MAX_BODY)
    except ClientDisconnect:
        return
    except TooLarge:
        await _error(413, "invalid_request", f"A request here holds at most {MAX_BODY} bytes.")(scope, receive, send)
        return
    await _answerer(request, body)(scope, replaying(body, receive), send)


def _answerer(request: Request, body: bytes) -> ASGIApp:
    issuer = issuer_for(request.headers.get("host", ""))
    if issuer is None:
        return _error(404, "invalid_request", _NEEDS_HTTPS)
    # The SDK's handler does not pass the resource of a token request on.
    resources = parse_qs(body.decode(errors="replace")).get("resource", []) if request.url.path == "/token" else []
    if not all(names_us(resource, issuer) for resource in resources):
        return _error(400, "invalid_target", f"The only resource here is {issuer}/mcp")
    return _routes(issuer)


@lru_cache(maxsize=8)
def _routes(issuer: str) -> Starlette:
    issuer_url = _EXACT_URL.validate_python(issuer)
    authorization = create_auth_routes(
        Provider(issuer),
        issuer_url,
        client_registration_options=ClientRegistrationOptions(enabled=True, default_scopes=SCOPES),
        revocation_options=RevocationOptions(enabled=True),
    )
    [resource] = create_protected_resource_routes(AnyHttpUrl(f"{issuer}/mcp"), [issuer_url], SCOPES, "Engram")
    # Some clients look for the resource's metadata without its path.
    at_root = Route(RESOURCE_METADATA, resource.app, methods=["GET", "OPTIONS"])
    return Starlette(routes=[*authorization, resource, at_root])


def _error(status: int, error: str, description: str) -> Response:
    return JSONResponse({"error": error, "error_description": description}, status, {"Cache-Control": "no-store"})
