"""A memory's past, the timeline of changed beliefs, and the ways to change one."""

from datetime import datetime
from typing import Any

from django.http import HttpResponse
from django.urls import path, reverse
from django.utils import timezone

from actions.history import History
from actions.keeping import Kept
from actions.showing import Memory
from engram_site.explorer import words
from engram_site.explorer.parts import Panel
from engram_site.explorer.undo import Step
from engram_site.explorer.visit import Visit, change, dialog, page

_EVENTS = {
    "suggested": "Suggested",
    "learned": "Learned",
    "reinforced": "Grew more important through use",
    "positive": "You said that it helped",
    "negative": "You said that it misled",
    "faded": "Went dormant",
    "woken": "Woke up",
    "retired": "Retired",
    "superseded": "Replaced",
    "restored": "Restored",
}
_CHANGES_SHOWN = 8
# The plot's box inside the chart's view box.
_LEFT, _WIDTH, _TOP, _HEIGHT = 26, 568, 6, 80


@page
def changed_beliefs(visit: Visit) -> HttpResponse:
    question, day = visit.data.get("ask", ""), visit.data.get("on")
    asked = (
        visit.call("recall", query=question, as_of=f"{day}T23:59:59Z", browsing=True)
        if question.strip() and day
        else None
    )
    return visit.render("history/timeline.html", page=visit.submit("timeline"), asked=asked, today=timezone.now())


@dialog
def correct(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    if not visit.is_post:
        grants = [grant for grant in visit.call("get_audience", id).grants if grant.grain == "memory"]
        return visit.render("history/correct.html", memory=visit.call("get_memory", id), named=[g.to for g in grants])
    kept = visit.submit("correct", id)
    if not isinstance(kept, Kept):
        return visit.done("The correction is saved, and replaces this memory once it is searchable.")
    lost = f" {words.listed(kept.affected)} can no longer read it." if kept.affected else ""
    return visit.done(f"Corrected. The old memory is retired.{lost}", reverse("memory", args=[kept.memories[0].id]))


@change
def retire(visit: Visit, id: str) -> HttpResponse:
    visit.call("retire", id)
    return visit.done("Retired. It has left searches, briefs and shares.", undo=[Step("restore", str(id))])


@change
def restore(visit: Visit, id: str) -> HttpResponse:
    visit.call("restore", id)
    return visit.done("Restored.")


@change
def feedback(visit: Visit, id: str) -> HttpResponse:
    visit.submit("feedback", id)
    return visit.done(
        "Noted. It will fade more slowly." if visit.data["signal"] == "positive" else "Noted. It will fade sooner."
    )


def _history(visit: Visit, memory: Memory) -> dict[str, Any]:
    history: History = visit.call("history", memory.id)
    changes = [(_EVENTS[change.event], change) for change in reversed(history.results[-_CHANGES_SHOWN:])]
    return {"history": history, "changes": changes, "lines": _chart(history, memory)}


def _chart(history: History, memory: Memory) -> dict[str, str]:
    """Importance holds between changes, so it is drawn in steps."""
    known = [change for change in history.results if change.status != "candidate"]
    start, now = known[0].at, timezone.now()

    def point(at: datetime, value: float) -> str:
        across = (at - start) / (now - start) if now > start else 1
        return f"{_LEFT + _WIDTH * across:.1f},{_TOP + _HEIGHT * (1 - value):.1f}"

    ends = [*(change.at for change in known[1:]), now]
    importance = [
        point(at, change.importance) for change, end in zip(known, ends, strict=True) for at in (change.at, end)
    ]
    activation = [*(point(change.at, change.activation) for change in known), point(now, memory.activation or 0)]
    return {"importance": " ".join(importance), "activation": " ".join(activation)}


PARTS = [
    path("timeline/changes", changed_beliefs, name="timeline-changes"),
    path("memories/<uuid:id>/correct", correct, name="memory-correct"),
    path("memories/<uuid:id>/retire", retire, name="memory-retire"),
    path("memories/<uuid:id>/restore", restore, name="memory-restore"),
    path("memories/<uuid:id>/feedback", feedback, name="memory-feedback"),
    Panel("history/actions.html", order=10, slot="actions"),
    Panel("history/panel.html", order=30, load=_history),
]
