"""One memory's page, which topics fill with panels."""

from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import path, reverse

from actions.showing import Memory
from engram_site.explorer import words
from engram_site.explorer.forms import comma_separated
from engram_site.explorer.pages.memories import erasure_report
from engram_site.explorer.parts import Panel, parts
from engram_site.explorer.visit import Visit, change, page

_READS_SHOWN = 8


@page
def show(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    memory = visit.call("get_memory", id)
    panels: dict[str, list[str]] = {}
    for panel in parts(Panel):
        loaded = panel.load(visit, memory) if panel.for_borrowers or not memory.borrowed else None
        if loaded is not None:
            context = {"visit": visit, "memory": memory, **loaded}
            markup = render_to_string(f"explorer/{panel.template}", context, visit.request)
            panels.setdefault(panel.slot, []).append(markup)
    return visit.render("memory/page.html", memory=memory, panels=panels)


@change
def update(visit: Visit, id: str) -> HttpResponse:
    tags = {"tags": comma_separated(visit.data["tags"])} if "tags" in visit.data else {}  # type: ignore[arg-type]
    changed = visit.submit("update_memory", id, **tags)
    return visit.done(f"Saved. {words.who_can_read(changed.visible_to, visit.actor.name)} it.")


@change
def erase(visit: Visit, id: str) -> HttpResponse:
    erased = visit.call("delete_memory", id)
    report = erasure_report(erased.erased, bool(erased.remaining_sources))
    return visit.done(report + words.vault_copies(erased.remaining_copies), reverse("memories"))


def _audience(visit: Visit, memory: Memory) -> dict[str, Any]:
    return {"audience": visit.call("get_audience", memory.id)}


def _reads(visit: Visit, memory: Memory) -> dict[str, Any]:
    return {"reads": visit.call("list_reads", memory=str(memory.id), limit=_READS_SHOWN)}


def _facts(visit: Visit, memory: Memory) -> dict[str, Any]:
    return {"metadata": list((memory.metadata or {}).items())}


def _traits(visit: Visit, memory: Memory) -> dict[str, Any]:
    return {"tags": ", ".join(memory.tags or [])}


PARTS = [
    path("memories/<uuid:id>", show, name="memory"),
    path("memories/<uuid:id>/update", update, name="memory-update"),
    path("memories/<uuid:id>/delete", erase, name="memory-delete"),
    Panel("memory/audience.html", order=10, load=_audience),
    Panel("memory/reads.html", order=40, load=_reads),
    Panel("memory/facts.html", order=10, load=_facts, slot="side", for_borrowers=True),
    Panel("memory/traits.html", order=20, load=_traits, slot="side"),
]
