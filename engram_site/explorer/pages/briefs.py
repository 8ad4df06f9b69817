"""What an agent is told, and whether a claim holds. Looking here strengthens nothing."""

from django.conf import settings
from django.http import HttpResponse
from django.urls import path

from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, page
from recall.budget import count_tokens


@page
def brief(visit: Visit) -> HttpResponse:
    told = visit.submit("brief", browsing=True)
    budget = visit.data.get("budget_tokens") or settings.ENGRAM_BRIEF_TOKENS
    listed = [*told.constraints, *told.directives, *told.knowledge, *told.borrowed]
    return visit.render("briefs/brief.html", brief=told, listed=listed, budget=budget, tokens=count_tokens(told.text))


@page
def check(visit: Visit) -> HttpResponse:
    return visit.render("briefs/check.html", checked=visit.submit("check") if visit.data.get("claim") else None)


PARTS = [
    path("brief", brief, name="brief"),
    path("brief/check", check, name="check"),
    Nav("Brief", "brief", icon="checklist", order=34, group="explore", key="b"),
]
