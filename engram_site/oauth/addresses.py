"""The URLs by which clients know this server."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port

LOOPBACK = ("localhost", "127.0.0.1", "::1")
RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
PATHS = {
    *("/authorize", "/token", "/register", "/revoke"),
    *("/.well-known/oauth-authorization-server", RESOURCE_METADATA, f"{RESOURCE_METADATA}/mcp"),
}


def issuer_for(host: str) -> str | None:
    """The server's origin, given a request's Host. OAuth is off where its secrets would cross a network in clear."""
    public = urlsplit(settings.ENGRAM_URL)
    if public.scheme == "https":
        return str(settings.ENGRAM_URL)
    name, port = split_domain_port(host)
    # A client checks that the metadata names the URL that it dialled, and this machine has several names.
    is_local = name.strip("[]") in LOOPBACK and len(port) <= 5 and int(port or 0) < 2**16
    return f"http://{host.lower()}" if is_local else None


def names_us(resource: str, issuer: str) -> bool:
    """Whether an RFC 8707 resource indicator means this server's MCP endpoint."""
    return resource.rstrip("/").removesuffix("/mcp").lower().removesuffix(":443") == issuer.lower().removesuffix(":443")


def challenge(host: str) -> str:
    issuer = issuer_for(host)
    return 'Bearer realm="Engram"' + (f', resource_metadata="{issuer}{RESOURCE_METADATA}/mcp"' if issuer else "")
