"""The inbox: entries on the left, the chosen one with its evidence on the right."""

from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path, reverse

from engram_site.explorer import words
from engram_site.explorer.parts import Nav
from engram_site.explorer.undo import Step
from engram_site.explorer.visit import Visit, change, dialog, local_url, page

KINDS = [
    ("recap", "Suggestions"),
    ("conflict", "Conflicts"),
    ("promotion", "Promotions"),
    ("health", "Health fixes"),
    ("proposal", "Note proposals"),
]
_ENTRIES_SHOWN = 15
_ITEMS_SHOWN = 12
_TABS = [("", "Waiting"), ("decided", "Decided"), ("archived", "Archived")]


@page
def inbox(visit: Visit) -> HttpResponse:
    where = {} if visit.place == "all" else {"project": visit.place}
    entries = visit.submit("inbox", limit=_ENTRIES_SHOWN, most_items=1, **where)
    wanted = visit.data.get("entry") or next((entry.id for entry in entries.results), None)
    chosen = visit.call("get_recap", wanted, most_items=_ITEMS_SHOWN) if wanted else None
    return visit.render("inbox/page.html", page=entries, entry=chosen, kinds=KINDS, tabs=_TABS)


@page
def entry(visit: Visit, id: str) -> HttpResponse:
    return visit.render("inbox/entry_page.html#entry", entry=visit.call("get_recap", id, most_items=_ITEMS_SHOWN))


@change
def accept(visit: Visit, id: str) -> HttpResponse:
    accepted = visit.submit("accept", id, **_one_item(visit))
    kept = f"Accepted: {words.memories(len(accepted.memories))} kept." if accepted.memories else None
    return _decided(visit, kept or "Done.", accepted.recap)


@change
def reject(visit: Visit, id: str) -> HttpResponse:
    recap = visit.call("reject", id, **_one_item(visit))
    return _decided(visit, "Rejected." if recap.kind == "recap" else "Left as it is.", recap)


@change
def undo(visit: Visit, id: str) -> HttpResponse:
    visit.call("undo", id, **_one_item(visit))
    return visit.done("Undone. It is waiting again.", reverse("inbox", query={"entry": str(id)}))


@change
def decide_many(visit: Visit) -> HttpResponse:
    count = visit.submit("decide_many").decided
    return visit.done(f"Decided {count} entr{pluralize(count, 'y,ies')}.", _list_url(visit))


@dialog
def mutes(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("inbox/mutes.html", muted=visit.call("list_mutes").muted)
    name = visit.data.get("name")
    if visit.data.get("muted") == "no":
        visit.call("unmute", name or "")
        return visit.done(f"{name} can suggest to you again.")
    visit.call("mute", name=name)
    return visit.done(f"{name} can no longer suggest to you.")


def _one_item(visit: Visit) -> dict[str, Any]:
    if "item" not in visit.data:
        return {}
    edit = {"note": str(visit.data["note"]).replace("\r\n", "\n")} if "note" in visit.data else {}
    return {"items": [{"id": visit.data["item"], **edit}]}


def _decided(visit: Visit, message: str, recap: Any) -> HttpResponse:
    """Stay on an entry that still has items waiting; else the list opens the next one."""
    url = _list_url(visit)
    to = f"{url}{'&' if '?' in url else '?'}entry={recap.id}" if recap.status == "open" else url
    return visit.done(message, to, undo=_way_back(visit, recap))


def _way_back(visit: Visit, recap: Any) -> list[Step]:
    """A suggestion's words are gone once it is decided, and undoing a whole entry would undo earlier decisions too."""
    if recap.kind in ("recap", "proposal") or ("item" not in visit.data and len(recap.items) > 1):
        return []
    return [Step("undo", str(recap.id), _one_item(visit))]


def _list_url(visit: Visit) -> str:
    query = local_url(visit.request, visit.request.headers.get("Referer")).partition("/inbox?")[2]
    filters = "&".join(pair for pair in query.split("&") if pair and not pair.startswith(("entry=", "cursor=")))
    return f"{reverse('inbox')}?{filters}" if filters else reverse("inbox")


PARTS = [
    path("inbox", inbox, name="inbox"),
    path("inbox/decide", decide_many, name="inbox-decide"),
    path("inbox/mutes", mutes, name="inbox-mutes"),
    path("inbox/<uuid:id>", entry, name="inbox-entry"),
    path("inbox/<uuid:id>/accept", accept, name="inbox-accept"),
    path("inbox/<uuid:id>/reject", reject, name="inbox-reject"),
    path("inbox/<uuid:id>/undo", undo, name="inbox-undo"),
    Nav("Inbox", "inbox", icon="inbox", order=15, key="i", count=lambda visit: visit.pending.inbox),
]
