"""Knowledge Health: vitals over time, and what the checkups nominated."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.urls import path, reverse

from actions.health import Health, Vitals
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, page

_VITALS = [
    ("memories", "Memories", "{:,}", "All that you believe, dormant ones included."),
    ("coverage", "Coverage", "{:.0%}", "Of your main topics, those that an article covers."),
    ("depth", "Depth", "{:.1f}", "Memories to a named thing, on average."),
    ("connected", "Connected", "{:.0%}", "Memories that shared names link to the rest."),
    ("in_use", "In use", "{:.0%}", "Memories recalled in the last 30 days."),
]
_BAR_PITCH, _BAR_HEIGHT = 24, 70


@page
def health(visit: Visit) -> HttpResponse:
    state: Health = visit.call("get_health")
    finished = [checkup for checkup in state.checkups if checkup.vitals]
    series = [checkup.vitals for checkup in reversed(finished) if checkup.vitals]
    return visit.render(
        "health/page.html#findings",
        health=state,
        finished=finished,
        running=len(finished) < len(state.checkups),
        tiles=_tiles(series) if series else [],
        weeks=_bars(series[-1].kept_by_week) if series else [],
    )


@change
def start(visit: Visit) -> HttpResponse:
    visit.call("start_checkup")
    return visit.done("The checkup has started. It changes nothing by itself.", reverse("health"))


def _tiles(series: Sequence[Vitals]) -> list[dict[str, str]]:
    return [
        {
            "label": label,
            "value": shape.format(getattr(series[-1], name)),
            "meaning": meaning,
            "trend": _trend([getattr(vitals, name) for vitals in series]),
        }
        for name, label, shape, meaning in _VITALS
    ]


def _trend(values: Sequence[float]) -> str:
    steps, top = len(values) - 1, max(values) or 1
    return (
        " ".join(f"{100 * n / steps:.1f},{22 - 20 * value / top:.1f}" for n, value in enumerate(values))
        if steps
        else ""
    )


def _bars(counts: Sequence[int]) -> list[dict[str, Any]]:
    heights = [max(round(_BAR_HEIGHT * count / (max(counts) or 1)), 1) for count in counts]
    return [
        {"x": n * _BAR_PITCH, "y": _BAR_HEIGHT - height, "height": height, "count": count, "ago": len(counts) - 1 - n}
        for n, (count, height) in enumerate(zip(counts, heights, strict=True))
    ]


PARTS = [
    path("health", health, name="health"),
    path("health/checkup", start, name="health-checkup"),
    Nav("Health", "health", icon="heartbeat", order=36, group="explore", key="h"),
]
