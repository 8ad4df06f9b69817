"""Browsing and searching memories, and acting on several at once."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django_htmx.http import replace_url

from accounts.errors import Invalid, NotFound
from accounts.ids import parse_id
from engram_site.explorer import words
from engram_site.explorer.parts import Nav
from engram_site.explorer.undo import Step
from engram_site.explorer.visit import Visit, change, page

_FILTERS = ("type", "exposure", "borrowed", "status", "tags", "context", "source")
_HITS_SHOWN = 15
_HITS_TO_FILTER = 200


@page
def browse(visit: Visit) -> HttpResponse:
    query = visit.data.get("q", "").strip()
    filtered = any(visit.data.get(name) for name in _FILTERS)
    found = _search(visit, query) if query else _newest(visit)
    response = visit.render(
        "memories/list.html#results",
        query=query,
        filtered=filtered,
        at_top=not (query or filtered or visit.data.get("cursor")),
        context=visit.call("get_context", visit.data["context"]) if visit.data.get("context") else None,
        **found,
    )
    return replace_url(response, _tidy_url(visit)) if visit.is_htmx else response


def _newest(visit: Visit) -> dict[str, Any]:
    listing = visit.submit("list_memories", only_here=bool(visit.data.get("context")))
    return {"page": listing, "memories": listing.results}


def _search(visit: Visit, query: str) -> dict[str, Any]:
    # Recall has no filter for these, so they are applied to a longer list of its hits.
    wanted = {name: visit.data[name] for name in ("exposure", "borrowed", "status") if visit.data.get(name)}
    limit = _HITS_TO_FILTER if wanted else _HITS_SHOWN
    recalled = visit.submit("recall", query=query, explain=True, browsing=True, limit=limit)
    hits = [hit for hit in recalled.results if all(str(getattr(hit, n)).lower() == wanted[n] for n in wanted)]
    return {"confidence": recalled.confidence, "memories": hits[:_HITS_SHOWN]}


def _tidy_url(visit: Visit) -> str:
    query = visit.request.GET.copy()
    for name in [name for name in query if not query[name]]:
        del query[name]
    return f"{visit.request.path}?{query.urlencode()}"


@change
def expose(visit: Visit) -> HttpResponse:
    chosen = selection(visit)
    back = _exposures_now(visit, chosen)
    exposed = visit.submit("set_exposure", memories=chosen)
    others = words.listed([name for name in exposed.visible_to if name != visit.actor.name])
    readers = f"{others} can read some or all of what you chose." if others else "Only you can read what you chose."
    return visit.done(f"Changed {words.memories(exposed.changed)}. {readers}", undo=back if exposed.changed else ())


def _exposures_now(visit: Visit, ids: list[str]) -> list[Step]:
    """The steps that would give these memories the exposure that each has now."""
    visit.look_everywhere()
    valid = [memory_id for memory_id in ids if parse_id(memory_id)]
    having = defaultdict(list)
    for status in (None, "retired"):
        for memory in visit.every("list_memories", ids=valid, borrowed=False, status=status):
            having[str(memory.exposure)].append(str(memory.id))
    return [Step("set_exposure", data={"memories": held, "exposure": exposure}) for exposure, held in having.items()]


@change
def retire(visit: Visit) -> HttpResponse:
    retired = [visit.call("retire", memory) for memory in selection(visit)]
    back = [Step("restore", str(memory.id)) for memory in retired]
    return visit.done(f"Retired {words.memories(len(retired))}.", undo=back)


@change
def restore(visit: Visit) -> HttpResponse:
    restored = [visit.call("restore", memory) for memory in selection(visit)]
    return visit.done(f"Restored {words.memories(len(restored))}.")


@change
def erase(visit: Visit) -> HttpResponse:
    visit.look_everywhere()
    replies = [visit.call("delete_memory", memory) for memory in selection(visit)]
    sources = {source.id for reply in replies for source in reply.remaining_sources}
    remain = any(_still_exists(visit, source) for source in sources)
    copies = [copy for reply in replies for copy in reply.remaining_copies]
    return visit.done(erasure_report(sum(reply.erased for reply in replies), remain) + words.vault_copies(copies))


def _still_exists(visit: Visit, source_id: UUID) -> bool:
    """A note that outlived one of its memories goes with its last."""
    try:
        visit.call("get_source", source_id)
    except NotFound:
        return False
    return True


def erasure_report(erased: int, sources_remain: bool) -> str:
    remark = " The original text still holds these words: delete it under Sources if they must go."
    return f"Deleted {words.memories(erased)}.{remark if sources_remain else ''}"


def selection(visit: Visit) -> list[str]:
    chosen = list(dict.fromkeys(visit.data.getlist("memories")))
    if not chosen:
        raise Invalid("Tick at least one memory first.")
    return chosen


PARTS = [
    path("", lambda request: redirect("memories"), name="start"),
    path("memories", browse, name="memories"),
    path("memories/retire", retire, name="memories-retire"),
    path("memories/restore", restore, name="memories-restore"),
    path("memories/exposure", expose, name="memories-expose"),
    path("memories/delete", erase, name="memories-delete"),
    Nav("Memories", "memories", icon="stack-2", order=10, key="m"),
]
