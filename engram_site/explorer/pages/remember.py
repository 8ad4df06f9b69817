"""Keeping a note, from any page."""

from django.http import HttpResponse
from django.urls import path

from actions.keeping import Kept
from engram_site.explorer import words
from engram_site.explorer.forms import comma_separated
from engram_site.explorer.visit import Visit, dialog


@dialog
def remember(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("memories/remember.html", places=[("home", "Home"), *visit.project_choices])
    kept = visit.submit("remember", tags=comma_separated(visit.data.get("tags", "")) or None)
    readers = words.who_can_read(kept.visible_to, visit.actor.name)
    if not isinstance(kept, Kept):
        return visit.done(f"Your note is saved, but not searchable yet: see Sources. {readers} it.")
    count = len(kept.memories)
    split = f" as {words.memories(count)}" if count > 1 else ""
    place = next((memory.project for memory in kept.memories), None) or "Home"
    conflict = " It may contradict an earlier memory." if kept.conflicts else ""
    return visit.done(f"Remembered in {place}{split}. {readers} {'them' if split else 'it'}.{conflict}")


PARTS = [path("remember", remember, name="remember")]
