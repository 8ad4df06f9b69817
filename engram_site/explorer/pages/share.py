"""The share dialog: one for memories, contexts and projects."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.urls import path

from accounts.errors import Invalid
from actions.grants import Grant
from actions.people import User
from engram_site.explorer import words
from engram_site.explorer.forms import LIFETIME_CHOICES, expiry
from engram_site.explorer.pages.memories import selection
from engram_site.explorer.visit import Visit, change, dialog, page
from sharing.loans import not_yours

_SUGGESTED = 8
_PREVIEWED = 50
_HANDOFF_TIMES = [(600, "10 minutes"), (3600, "1 hour"), (8 * 3600, "8 hours"), (86_400, "24 hours")]


@dataclass(frozen=True)
class Subject:
    """What is being shared: some memories, or one place."""

    grain: str
    ids: list[str]
    name: str

    @property
    def parameter(self) -> str:
        return "memories" if self.grain == "memory" else self.grain


@dialog
def share(visit: Visit) -> HttpResponse:
    subject = _subject(visit)
    if visit.is_post:
        return _hand_off(visit, subject) if visit.data.get("how") == "handoff" else _grant(visit, subject)
    return visit.render(
        "share/dialog.html",
        **_first_key(visit, subject),
        people=_people(visit),
        holders=_holders(visit, subject),
        contexts=[(str(c.id), c.name) for c in visit.call("list_contexts").results if not c.closed_at],
        lifetimes=LIFETIME_CHOICES,
        handoff_times=[time for time in _HANDOFF_TIMES if time[0] <= settings.ENGRAM_HANDOFF_MAX_SECONDS],
    )


@page
def find_people(visit: Visit) -> HttpResponse:
    return visit.render("share/people.html", people=_people(visit))


@change
def widen(visit: Visit) -> HttpResponse:
    subject = _subject(visit)
    exposed = visit.call("set_exposure", memories=selection(visit), exposure=subject.grain)
    if not visit.is_htmx:
        return visit.done(f"Changed {words.memories(exposed.changed)}.")
    return visit.render("share/first_key.html", **_first_key(visit, subject))


def _subject(visit: Visit) -> Subject:
    visit.look_everywhere()
    for grain in ("project", "context"):
        if visit.data.get(grain):
            place = visit.call(f"get_{grain}", visit.data[grain])
            return Subject(grain, [str(place.id)], f"the {grain} “{place.name}”")
    ids = selection(visit)
    return Subject("memory", ids, "this memory" if len(ids) == 1 else words.memories(len(ids)))


def _first_key(visit: Visit, subject: Subject) -> dict[str, Any]:
    if subject.grain != "memory":
        preview = visit.call("preview_grant", limit=_PREVIEWED, **{subject.grain: subject.ids[0]})
        return {"subject": subject, "preview": preview, "total": preview.reached + preview.held_back}
    memories = [visit.call("get_memory", memory) for memory in subject.ids[:3]]
    if any(memory.borrowed for memory in memories):
        raise not_yours()
    return {"subject": subject, "memories": memories, "unlisted": len(subject.ids) - len(memories)}


def _people(visit: Visit) -> list[tuple[User, bool]]:
    """Those who are ticked, then those whose name holds what was typed."""
    ticked = visit.data.getlist("to")
    chosen = [user for name in ticked for user in visit.every("list_users", name=name) if user.name == name]
    typed, most = visit.data.get("find", ""), _SUGGESTED + len(ticked) + 1
    found = visit.call("list_users", name=typed, task_agents=False, limit=most).results
    others = [user for user in found if user.name not in (*ticked, visit.actor.name)][:_SUGGESTED]
    others.sort(key=lambda user: (user.kind == "agent", user.name.casefold()))
    return [(user, user in chosen) for user in chosen + others]


def _holders(visit: Visit, subject: Subject) -> list[Any]:
    if subject.grain != "memory":
        return grants_on(visit, subject.ids[0])
    return visit.call("get_audience", subject.ids[0]).grants if len(subject.ids) == 1 else []


def grants_on(visit: Visit, place_id: str) -> list[Grant]:
    return visit.every("list_grants", place=place_id)


def _recipients(visit: Visit) -> list[str]:
    names = visit.data.getlist("to") or [visit.data.get("find", "").strip()]
    if not any(names):
        raise Invalid("Choose who gets it.", field="find")
    return names


def _grant(visit: Visit, subject: Subject) -> HttpResponse:
    names, expires_at = _recipients(visit), expiry(visit.data)
    for target in subject.ids:
        granted = visit.submit("grant", to=names, expires_at=expires_at, **{subject.grain: target})
    return visit.done(f"Shared {subject.name} with {words.listed([grant.to for grant in granted.grants])}.")


def _hand_off(visit: Visit, subject: Subject) -> HttpResponse:
    if subject.grain != "memory":
        raise Invalid("A hand-off copies chosen memories, not a whole place.")
    notes = visit.data.get("working_notes", "").replace("\r\n", "\n").strip() or None
    handoffs = [visit.submit("hand_off", to=name, notes=notes) for name in _recipients(visit)]
    return visit.done(f"Handed a copy of {subject.name} to {words.listed([handoff.to for handoff in handoffs])}.")


PARTS = [
    path("share", share, name="share"),
    path("share/people", find_people, name="share-people"),
    path("share/widen", widen, name="share-widen"),
]
