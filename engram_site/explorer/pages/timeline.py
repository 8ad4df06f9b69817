"""Memories over time. Choosing a bar narrows the picture and the list to its days."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.dateformat import format as format_date
from django.utils.safestring import SafeString

from actions.calendar import Calendar
from engram_site.explorer import words
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, page

_NAMES = {"day": "j M Y", "month": "F Y", "year": "Y"}
_TICKS = {"day": "j M", "month": "M Y", "year": "Y"}
_MOST_TICKS = 5
# In pixels, as in timeline.css. Across, everything is in per cent, so that the text is never stretched.
_BASELINE, _TALLEST, _LEAST = 140, 120, 3


@page
def timeline(visit: Visit) -> HttpResponse:
    calendar: Calendar = visit.submit("get_calendar", limit=20)
    return visit.render(
        "timeline/page.html",
        page=calendar,
        bars=_bars(calendar),
        own=sum(period.own for period in calendar.periods),
        borrowed=sum(period.borrowed for period in calendar.periods),
    )


def _bars(calendar: Calendar) -> list[dict[str, Any]]:
    periods, bars = calendar.periods, []
    most = max((period.own + period.borrowed for period in periods), default=0)
    every = -(-len(periods) // _MOST_TICKS)
    for n, period in enumerate(periods):
        pitch, total = 100 / len(periods), period.own + period.borrowed
        own, borrowed = (count and max(_LEAST, _TALLEST * count // most) for count in (period.own, period.borrowed))
        bars.append(
            {
                "query": f"since={period.since}&until={period.until}",
                "total": f"{total:,}" if total else "",
                "amount": words.memories(total),
                "borrowed": f"{period.borrowed:,}" if period.borrowed else "",
                "name": format_date(period.since, _NAMES[calendar.grain]),
                "tick": format_date(period.since, _TICKS[calendar.grain]) if n % every == every // 2 else "",
                "middle": f"{pitch * (n + 0.5):.2f}%",
                "shapes": _shapes(pitch * (n + 0.12), pitch * 0.76, own, borrowed),
                "top": str(_BASELINE - own - borrowed),
                "is_tallest": total == most,
            }
        )
    return bars


def _shapes(x: float, width: float, own: int, borrowed: int) -> SafeString:
    """Made here from numbers alone: a template is slow over seventy bars."""
    stack = [("column", _BASELINE, _BASELINE), ("own", own, own), ("lent", own + borrowed, borrowed)]
    return SafeString(
        "".join(
            f'<rect class="{kind}" x="{x:.2f}%" width="{width:.2f}%" y="{_BASELINE - top}" height="{height}"/>'
            for kind, top, height in stack
            if height
        )
    )


PARTS = [
    path("timeline", timeline, name="timeline"),
    Nav("Timeline", "timeline", icon="timeline", order=32, group="explore", key="t"),
]
