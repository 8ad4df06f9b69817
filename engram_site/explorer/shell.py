"""The sidebar's entries for one visit."""

from dataclasses import dataclass
from functools import cache

from django.urls import reverse

from engram_site.explorer.parts import Nav, parts
from engram_site.explorer.visit import Visit

_GROUPS = {"work": "", "explore": "Explore", "organize": "Organize", "settings": "Settings"}


@dataclass(frozen=True)
class Link:
    entry: Nav
    url: str
    count: int | None
    current: bool


@dataclass(frozen=True)
class Sidebar:
    groups: list[tuple[str, list[Link]]]
    # Where the project switcher leads: to the same section if that depends on the project.
    switch_url: str
    in_settings: bool
    # What the page polls for news since it was made.
    pulse_url: str


def sidebar_for(visit: Visit) -> Sidebar:
    links = [_link(visit, entry) for entry in parts(Nav)]
    staying = (link.url for link in links if link.current and link.entry.group in ("work", "explore"))
    return Sidebar(
        groups=[(title, [link for link in links if link.entry.group == group]) for group, title in _GROUPS.items()],
        switch_url=next(staying, reverse("memories")),
        in_settings=any(link.current and link.entry.group == "settings" for link in links),
        pulse_url=reverse(
            "pulse", query={"after": str(visit.began), "project": "" if visit.place == "all" else visit.place}
        ),
    )


def counts_for(visit: Visit) -> dict[str, int]:
    return {entry.url_name: entry.count(visit) for entry in parts(Nav) if entry.count}


def section_of(visit: Visit) -> str:
    return next((entry.label for entry in parts(Nav) if _is_current(visit, entry)), "Explorer")


def _link(visit: Visit, entry: Nav) -> Link:
    return Link(entry, _url_of(entry), entry.count(visit) if entry.count else None, _is_current(visit, entry))


def _is_current(visit: Visit, entry: Nav) -> bool:
    return f"{visit.request.path}/".startswith(f"{_url_of(entry)}/")


@cache
def _url_of(entry: Nav) -> str:
    return reverse(entry.url_name)
