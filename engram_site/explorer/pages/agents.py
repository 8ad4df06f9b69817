"""Agents with an identity of their own, and the view through their eyes."""

from typing import Any

from django.http import HttpResponse
from django.urls import path, reverse

from accounts.errors import NotFound
from engram_site.explorer import words
from engram_site.explorer.pages.tokens import show_token
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page


@page
def agents(visit: Visit) -> HttpResponse:
    return visit.render("agents/list.html", page=visit.submit("list_agents"))


@page
def archive(visit: Visit) -> HttpResponse:
    return visit.render("agents/list.html", page=visit.submit("list_agents", removed=True), archive=True)


@dialog
def create(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("agents/new.html")
    agent = visit.submit("create_agent")
    return show_token(visit, agent.name, agent.token)


@page
def show(visit: Visit, id: str) -> HttpResponse:
    agent = visit.call("get_agent", id)
    return visit.render("agents/page.html#view", agent=agent, **_through_its_eyes(visit, id))


def _through_its_eyes(visit: Visit, agent_id: str) -> dict[str, Any]:
    query = visit.data.get("query", "").strip()
    try:
        found = visit.submit("recall_as_agent", agent_id) if query else visit.submit("list_as_agent", agent_id)
    except NotFound:
        return {"shut_out": True}
    return {"page": found, "query": query}


@change
def pause(visit: Visit, id: str) -> HttpResponse:
    return visit.done(f"{visit.call('pause_agent', id).name} is paused. Its memories and access wait for it.")


@change
def resume(visit: Visit, id: str) -> HttpResponse:
    return visit.done(f"{visit.call('resume_agent', id).name} can work again.")


@change
def remove(visit: Visit, id: str) -> HttpResponse:
    agent = visit.call("remove_agent", id)
    return visit.done(f"{agent.name} is removed. Its memories are in your archive.", reverse("agents"))


@change
def erase_archive(visit: Visit, id: str) -> HttpResponse:
    return visit.done(f"Deleted {words.memories(visit.call('erase_archive', id).erased)}.")


PARTS = [
    path("agents", agents, name="agents"),
    path("agents/archive", archive, name="agents-archive"),
    path("agents/new", create, name="agent-new"),
    path("agents/<uuid:id>", show, name="agent"),
    path("agents/<uuid:id>/pause", pause, name="agent-pause"),
    path("agents/<uuid:id>/resume", resume, name="agent-resume"),
    path("agents/<uuid:id>/remove", remove, name="agent-remove"),
    path("agents/<uuid:id>/erase", erase_archive, name="agent-erase"),
    Nav("Agents", "agents", icon="robot", order=50, group="organize", key="a"),
]
