"""The ways into a session, and out of it."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from accounts.errors import Invalid, Refusal
from accounts.secrets import organization_of
from actions.identities import get_single_sign_on, is_offered_in
from actions.invitations import accept_invitation, read_invitation
from actions.sign_in import change_password, sign_in_with_link, sign_in_with_password
from engram_site.api.fields import Line, Strict, Text
from engram_site.api.parsing import parse
from engram_site.explorer.errors import in_words, refused
from engram_site.explorer.forms import form_data
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, dialog, local_url
from engram_site.sessions import start_session

_MAX_PASSWORD = 1000


class _Credentials(Strict):
    name = Line()
    password = Text(_MAX_PASSWORD)
    organization = Line(required=False)


class _NewPassword(Strict):
    password = Text(_MAX_PASSWORD)
    current_password = Text(_MAX_PASSWORD, required=False)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return outside(request, "password")
    try:
        given: dict[str, Any] = {"organization": None} | parse(_Credentials, form_data(_Credentials, request.POST))
        start_session(request, sign_in_with_password(**given, address=request.META.get("REMOTE_ADDR", "")))
    except Refusal as refusal:
        return outside(request, "password", refusal)
    return redirect(next_url(request))


@never_cache
@require_GET
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        start_session(request, sign_in_with_link(secret=secret))
    except Refusal as refusal:
        return outside(request, "password", refusal)
    return redirect("memories")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = read_invitation(secret=secret)
    except Refusal as refusal:
        return refused(request, refusal)
    context = {"invitation": invitation, "secret": secret, "has_provider": is_offered_in(organization_of(secret))}
    if request.method != "POST":
        return outside(request, "join", None, **context)
    try:
        start_session(request, accept_invitation(secret=secret, password=_new_password(request)["password"]))
    except Refusal as refusal:
        return outside(request, "join", refusal, **context)
    messages.success(request, "Welcome. What you keep here is private until you share it.")
    return redirect("memories")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@dialog
def password(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        provider = {"provider": settings.ENGRAM_OIDC_NAME, "sso": get_single_sign_on(visit.actor)}
        return visit.render("sign_in/account.html", me=visit.call("whoami"), **provider)
    person = change_password(visit.actor, **_new_password(visit.request))
    auth.update_session_auth_hash(visit.request, person)
    return visit.done("Your password is set. Your other sessions have ended.", reverse("account"))


def _new_password(request: HttpRequest) -> dict[str, str]:
    given = parse(_NewPassword, form_data(_NewPassword, request.POST))
    if given["password"] != request.POST.get("again"):
        raise Invalid("The two passwords differ.", field="again")
    return given


def next_url(request: HttpRequest) -> str:
    url = local_url(request, request.GET.get("next"))
    # `redirect` would take a bare word for a view's name.
    return url if url.startswith("/") else "/"


def outside(request: HttpRequest, name: str, refusal: Refusal | None = None, **context: object) -> HttpResponse:
    context["problem"] = refusal and in_words(refusal)
    context["provider"] = settings.ENGRAM_OIDC_ISSUER and settings.ENGRAM_OIDC_NAME
    return render(request, f"explorer/sign_in/{name}.html", context, status=refusal.status if refusal else 200)


PARTS = [
    path("sign-in", sign_in, name="sign-in"),
    path("sign-in/<secret>", sign_in_by_link, name="sign-in-link"),
    path("join/<secret>", join, name="join"),
    path("sign-out", sign_out, name="sign-out"),
    path("account", password, name="account"),
    Nav("Account", "account", icon="user", order=90, group="settings"),
]
