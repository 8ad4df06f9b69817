from django.conf import settings
from django.http import HttpResponse
from django.urls import path

from engram_site.explorer.forms import LIFETIME_CHOICES, expiry
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page


@page
def tokens(visit: Visit) -> HttpResponse:
    return visit.render("tokens/list.html", page=visit.submit("list_tokens"))


@dialog
def create(visit: Visit) -> HttpResponse:
    visit.look_everywhere()
    if not visit.is_post:
        agent = visit.call("get_agent", visit.data["agent"]) if visit.data.get("agent") else None
        return visit.render("tokens/new.html", agent=agent, lifetimes=LIFETIME_CHOICES)
    # With no box ticked the action would fall back on its default, which is nearly everything.
    token = visit.submit("create_token", abilities=visit.data.getlist("abilities"), expires_at=expiry(visit.data))
    return show_token(visit, token.label, token.token, service=token.service)


def show_token(visit: Visit, label: str, secret: str, *, service: bool = False) -> HttpResponse:
    """In the reply itself: a redirect would have to store the secret somewhere."""
    return visit.render("tokens/issued.html", label=label, token=secret, service=service, url=settings.ENGRAM_URL)


@change
def revoke(visit: Visit, id: str) -> HttpResponse:
    visit.call("revoke_token", id)
    return visit.done("The token no longer works.")


PARTS = [
    path("tokens", tokens, name="tokens"),
    path("tokens/new", create, name="token-new"),
    path("tokens/<id>/revoke", revoke, name="token-revoke"),
    Nav("Tokens", "tokens", icon="key", order=80, group="settings"),
]
