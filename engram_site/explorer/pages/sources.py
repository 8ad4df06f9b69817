"""The exact words that memories were made from."""

from typing import Any

from django.http import HttpResponse
from django.urls import path, reverse
from rest_framework import serializers

from accounts.errors import NotFound
from actions.showing import Memory, Provenance
from actions.sources import Verbatim
from engram_site.explorer import words
from engram_site.explorer.parts import Nav, Panel
from engram_site.explorer.visit import Visit, change, go, page

_MESSAGES_PER_PAGE = 100
_CHARACTERS_AROUND = 200


@page
def sources(visit: Visit) -> HttpResponse:
    listing = visit.submit("list_sources")
    busy = any(source.status == "pending" for source in listing.results)
    return visit.render("sources/list.html#sources", page=listing, busy=busy)


@page
def show(visit: Visit, id: str) -> HttpResponse:
    source = visit.call("get_source", id)
    if source.channel == "artifact":
        return go(visit.request, reverse("artifact", args=[id]))
    verbatim = visit.submit("read_source", id, limit=_MESSAGES_PER_PAGE + 1)
    offset = serializers.IntegerField().to_internal_value(visit.data.get("offset") or 0)
    return visit.render(
        "sources/page.html",
        source=source,
        verbatim=verbatim,
        transcript=verbatim.messages[:_MESSAGES_PER_PAGE],
        earlier=max(offset - _MESSAGES_PER_PAGE, 0) if offset else None,
        later=offset + _MESSAGES_PER_PAGE if len(verbatim.messages) > _MESSAGES_PER_PAGE else None,
    )


@change
def retry(visit: Visit, id: str) -> HttpResponse:
    visit.call("retry_source", id)
    return visit.done("Engram is trying again.")


@change
def delete(visit: Visit, id: str) -> HttpResponse:
    erased = visit.call("delete_source", id)
    return visit.done(f"Deleted the source and {words.erased(erased)}", reverse("sources"))


def _origin(visit: Visit, memory: Memory) -> dict[str, Any] | None:
    # An artifact has a page and a panel of its own.
    if memory.provenance is None or memory.provenance.channel == "artifact":
        return None
    message = next(iter(memory.provenance.refs), None)
    try:
        verbatim = visit.call("read_source", memory.provenance.source, message=message, limit=1 if message else 0)
    except NotFound:
        return None
    return {"provenance": memory.provenance, "intent": verbatim.intent, **_passage(verbatim, memory.provenance)}


def _passage(verbatim: Verbatim, told: Provenance) -> dict[str, str]:
    """The words that a memory was made from, with a little of what surrounds them."""
    text = verbatim.text or next((message.text for message in verbatim.messages if message.id in told.refs), "")
    first, last = max(0, told.start - _CHARACTERS_AROUND), told.end + _CHARACTERS_AROUND
    return {
        "before": ("…" if first else "") + text[first : told.start],
        "passage": text[told.start : told.end],
        "after": text[told.end : last] + ("…" if last < len(text) else ""),
    }


PARTS = [
    path("sources", sources, name="sources"),
    path("sources/<uuid:id>", show, name="source"),
    path("sources/<uuid:id>/retry", retry, name="source-retry"),
    path("sources/<uuid:id>/delete", delete, name="source-delete"),
    Nav(
        "Sources",
        "sources",
        icon="file-text",
        order=55,
        group="organize",
        count=lambda visit: visit.pending.failed_sources,
    ),
    Panel("sources/panel.html", order=20, load=_origin),
]
