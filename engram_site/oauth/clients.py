"""Dynamic client registration. Anyone may register, so nothing is stored: a client's id is its signed registration."""

import secrets

from django.core import signing
from django.utils.crypto import salted_hmac
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

from engram_site.oauth.addresses import LOOPBACK
from engram_site.oauth.consent import SCOPES

MAX_NAME = 60
MAX_REDIRECT_CHARACTERS = 1000
_SALT = "oauth-client"
# A browser would run or fetch these itself. Any other scheme belongs to an installed application.
_NOT_AN_APPLICATION = {"javascript", "data", "vbscript", "file", "blob", "about", "filesystem", "ftp", "ws", "wss"}


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        # Clients ask for scopes of other servers, such as `openid`. A grant may be less than what was asked.
        return [scope for scope in SCOPES if scope in (requested_scope or "").split()] or None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        # RFC 8252: a program on the user's machine listens on whichever port is free.
        on_loopback = [_without_port(uri) for uri in self.redirect_uris or [] if _is_loopback(uri)]
        if redirect_uri and _without_port(redirect_uri) in on_loopback:
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def register(client: OAuthClientInformationFull) -> None:
    """Give the client the id and secret by which `find_client` knows it."""
    uris = client.redirect_uris or []
    if sum(len(str(uri)) for uri in uris) > MAX_REDIRECT_CHARACTERS:
        raise RegistrationError("invalid_redirect_uri", f"Together they have over {MAX_REDIRECT_CHARACTERS} characters")
    if not all(map(_is_safe, uris)):
        raise RegistrationError(
            "invalid_redirect_uri", "Use https, http on loopback, or an application's scheme, with no fragment or user"
        )
    name = " ".join("".join(c if c.isprintable() else " " for c in client.client_name or "").split())
    client.client_name = name[:MAX_NAME] or "An unnamed application"
    client.grant_types = ["authorization_code", "refresh_token"]
    # The random part keeps whoever registers the same details from learning this client's secret.
    registration = [secrets.token_urlsafe(12), client.client_name, client.token_endpoint_auth_method, *map(str, uris)]
    client.client_id = signing.Signer(salt=_SALT, sep=".").sign_object(registration)
    client.client_secret = _secret(client.client_id, client.token_endpoint_auth_method)


def find_client(client_id: str) -> Client | None:
    try:
        _, name, method, *uris = signing.Signer(salt=_SALT, sep=".").unsign_object(client_id)
    except signing.BadSignature:
        return None
    return Client(
        client_id=client_id,
        client_name=name,
        client_secret=_secret(client_id, method),
        token_endpoint_auth_method=method,
        redirect_uris=uris,
    )


def _secret(client_id: str, method: str | None) -> str | None:
    return None if method == "none" else salted_hmac(f"{_SALT}-secret", client_id, algorithm="sha256").hexdigest()


def _is_safe(uri: AnyUrl) -> bool:
    if uri.fragment is not None or uri.username or uri.password:
        return False
    return _is_loopback(uri) if uri.scheme == "http" else uri.scheme not in _NOT_AN_APPLICATION


def _is_loopback(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and (uri.host or "").strip("[]") in LOOPBACK


def _without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path or "/", uri.query, uri.fragment
