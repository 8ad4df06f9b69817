"""The trip to an OpenID Connect provider and back: the authorization code flow, with PKCE, state and nonce."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts.errors import NotFound, Unauthenticated
from accounts.identities import Claims

logger = logging.getLogger(__name__)

TRIP_SECONDS = 600
_TRIP = "provider_trip"


def departure_url(request: HttpRequest, purpose: dict[str, str], **options: str) -> str:
    """Where to send the browser. `purpose` stays in the session, and `arrival` gives it back."""
    provider = _configured_provider()
    with _talking_to_provider():
        trip = provider.create_authorization_url(_callback(), **options)
    url: str = trip.pop("url")
    request.session[_TRIP] = {**trip, "purpose": purpose, "ends": time.time() + TRIP_SECONDS}
    return url


def arrival(request: HttpRequest) -> tuple[Claims, dict[str, str]]:
    provider, trip = _configured_provider(), request.session.pop(_TRIP, None)
    if not trip or trip["ends"] < time.time() or not constant_time_compare(trip["state"], request.GET.get("state", "")):
        raise Unauthenticated("This sign-in took too long, or did not begin in this browser. Start it again.")
    if "code" not in request.GET:
        raise Unauthenticated("The provider did not sign you in.")
    with _talking_to_provider():
        tokens = provider.fetch_access_token(_callback(), code=request.GET["code"], code_verifier=trip["code_verifier"])
        ours = {"aud": {"essential": True, "values": [provider.client_id]}}
        return _claims(provider.parse_id_token(tokens, trip["nonce"], ours)), trip["purpose"]


def _claims(token: Any) -> Claims:
    if not token["sub"] or not isinstance(token["sub"], str) or len(token["sub"]) > 255:
        raise ValueError("The ID token has no usable subject.")
    # Some providers send the flag as a string.
    email = token.get("email", "") if token.get("email_verified") in (True, "true") else ""
    return Claims(token["iss"], token["sub"], email.lower() if "@" in email and email.isascii() else "")


def _callback() -> str:
    return f"{settings.ENGRAM_URL}{reverse('sso-callback')}"


def _configured_provider() -> Any:
    if not settings.ENGRAM_OIDC_ISSUER:
        raise NotFound("page")
    return _provider(settings.ENGRAM_OIDC_ISSUER, settings.ENGRAM_OIDC_CLIENT_ID, settings.ENGRAM_OIDC_CLIENT_SECRET)


@cache
def _provider(issuer: str, client_id: str, client_secret: str) -> Any:
    from authlib.integrations.django_client import OAuth  # Slow to import, and most installations have no provider.

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )


@contextmanager
def _talking_to_provider() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Whatever a provider sends, the errors of three libraries may follow.
        logger.exception("Single sign-on failed: %.60s", getattr(error, "error", None) or type(error).__name__)
        raise Unauthenticated(
            "The provider could not be reached, or its answer could not be verified. The server's log has the details."
        ) from None
