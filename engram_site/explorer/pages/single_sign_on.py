"""Signing in, joining and connecting an account through the OpenID Connect provider."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.actor import Actor
from accounts.errors import Refusal, Unauthenticated
from accounts.identities import Claims
from accounts.models import User
from actions import identities
from engram_site import oidc
from engram_site.explorer.pages.sign_in import next_url, outside
from engram_site.explorer.visit import Visit, change, go
from engram_site.sessions import start_session


@never_cache
@require_GET
def depart(request: HttpRequest, secret: str = "") -> HttpResponse:
    try:
        return HttpResponseRedirect(oidc.departure_url(request, {"next": next_url(request), "invitation": secret}))
    except Refusal as refusal:
        return outside(request, "password", refusal)


@never_cache
@require_GET
def arrive(request: HttpRequest) -> HttpResponse:
    try:
        claims, purpose = oidc.arrival(request)
        if "connect" in purpose:
            return _finish_connecting(request, claims, purpose["connect"])
        if purpose["invitation"]:
            start_session(request, identities.join_with_provider(claims=claims, secret=purpose["invitation"]))
        else:
            start_session(request, identities.sign_in_with_provider(claims=claims))
    except Refusal as refusal:
        return outside(request, "password", refusal)
    return redirect(purpose["next"])


@change
def connect(visit: Visit) -> HttpResponse:
    identities.allow_connecting(visit.actor, current_password=visit.data.get("own_password", ""))
    # Whoever used this browser before may still be signed in at the provider.
    url = oidc.departure_url(visit.request, {"connect": str(visit.actor.user_id)}, prompt="login")
    # The content security policy lets no form be redirected to another site.
    return go(visit.request, url) if visit.is_htmx else HttpResponse(headers={"Refresh": f"0; url={url}"})


@change
def disconnect(visit: Visit) -> HttpResponse:
    identities.disconnect_identity(visit.actor)
    return visit.done("Single sign-on no longer opens this account.", reverse("account"))


def _finish_connecting(request: HttpRequest, claims: Claims, began_as: str) -> HttpResponse:
    if not isinstance(request.user, User) or str(request.user.id) != began_as:
        raise Unauthenticated("Sign in again, then connect your account.")
    identities.connect_identity(Actor.of(request.user), claims=claims)
    messages.success(request, "Single sign-on now opens this account.")
    return redirect("account")


PARTS = [
    path("sso", depart, name="sso"),
    path("sso/join/<secret>", depart, name="sso-join"),
    path("sso/callback", arrive, name="sso-callback"),
    path("account/connect", connect, name="sso-connect"),
    path("account/disconnect", disconnect, name="sso-disconnect"),
]
