"""Who can see what: the things that are shared on the left, their readers on the right."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import HttpResponse
from django.urls import path, reverse

from actions.access_map import Reader
from engram_site.explorer import words
from engram_site.explorer.pages.sharing import tab
from engram_site.explorer.visit import Visit, page


@dataclass(frozen=True)
class Thing:
    name: str
    icon: str
    detail: str
    url: str


@page
def access_map(visit: Visit) -> HttpResponse:
    # Readers of one place stand together, so that few lines cross.
    readers = sorted(visit.call("get_access_map").readers, key=_first_place)
    holdings = [(n, thing, limited) for n, reader in enumerate(readers) for thing, limited in _held_by(reader)]
    things = {thing: n for n, thing in enumerate(dict.fromkeys(thing for _, thing, _ in holdings))}
    lines = [
        {
            "ends": f"thing-{things[thing]} reader-{reader}",
            "path": _curve((things[thing] + 0.5) / len(things), (reader + 0.5) / len(readers)),
            "limited": limited,
        }
        for reader, thing, limited in holdings
    ]
    return tab(visit, "map.html", readers=readers, things=list(things), lines=lines)


def _first_place(reader: Reader) -> tuple[bool, list[str]]:
    return not reader.places, [str(grant.target) for grant in reader.places]


def _held_by(reader: Reader) -> Iterator[tuple[Thing, bool]]:
    """Each thing, and whether it is held only in one place or for a time."""
    for grant in reader.places:
        detail = f"{grant.grain.capitalize()}, {words.memories(grant.memories)}"
        limited = bool(grant.pin_project or grant.pin_context or grant.expires_at)
        if grant.grain == "project":
            icon, url = "folder", reverse("project", args=[grant.target])
        else:
            icon, url = "message", reverse("memories", query={"in": "all", "context": str(grant.target)})
        yield Thing(grant.context or grant.project or "A place that you left", icon, detail, url), limited
    if reader.single_memories:
        url = reverse("sharing", query={"to": reader.name})
        yield Thing(words.memories(reader.single_memories), "stack-2", "Named one by one", url), False
    if reader.handoffs:
        url = f"{reverse('handoffs')}#{reader.name}"
        yield Thing(f"Hand-off to {reader.name}", "hourglass", "A frozen copy", url), True


def _curve(left: float, right: float) -> str:
    return f"M0 {100 * left:.2f}C50 {100 * left:.2f} 50 {100 * right:.2f} 100 {100 * right:.2f}"


PARTS = [path("sharing/map", access_map, name="access-map")]
