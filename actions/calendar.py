"""Memories by when they happened."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Q

from accounts.actor import Ability, Actor
from accounts.errors import Invalid
from actions.base import PAGE_SIZE, Reply, action
from actions.finding import find_readable
from actions.showing import Memory, show
from recall.calendar import Days, Grain, count_by_day, end_of, grain_for, start_of, starts
from sharing.places import working
from sharing.readable import readable

_SHORTEST_SPAN = timedelta(days=13)


class Period(Reply):
    since: date
    until: date
    own: int
    borrowed: int


class Calendar(Reply):
    grain: Grain
    # Oldest first.
    periods: list[Period]
    # The latest to have happened first.
    results: list[Memory]
    next: str | None


@action(Ability.RECALL, writes=False)
def get_calendar(
    actor: Actor,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    project: str | None = None,
    context: str | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Calendar:
    """How many of the memories that you can read happened in each day, month or year (UTC), and the memories."""
    first, last = (moment.astimezone(UTC).date() if moment else None for moment in (since, until))
    if first and last and last < first:
        raise Invalid("The end is before the start.", field="until")
    actor = working(actor, project, context)
    allowed = readable(actor)
    days = [row for row in count_by_day(allowed, actor.user_id) if (first or date.min) <= row[0] <= (last or date.max)]
    grain, periods = _periods(days, first, last)
    memories, top = allowed.memories, last or date.max
    if cursor:
        seen = find_readable(actor, cursor)
        memories = memories.filter(
            Q(occurred_at__lt=seen.occurred_at) | Q(occurred_at=seen.occurred_at, id__lt=seen.id)
        )
        top = min(top, seen.occurred_at.date())
    bottom = _far_enough_back(days, top, limit) or first or date.min
    memories = memories.filter(
        occurred_at__range=(datetime.combine(bottom, time.min, UTC), datetime.combine(top, time.max, UTC))
    )
    rows = list(memories.order_by("-occurred_at", "-id").values_list("serial", "id")[: limit + 1])
    return Calendar(
        grain=grain,
        periods=periods,
        results=show(actor, [serial for serial, _ in rows[:limit]], via="timeline"),
        next=str(rows[limit - 1][1]) if len(rows) > limit else None,
    )


def _far_enough_back(days: Days, top: date, limit: int) -> date | None:
    """A day by which a page is surely full, so that only a few days' memories are sorted."""
    for day, _, count in sorted((row for row in days if row[0] < top), reverse=True):
        limit -= count
        if limit < 0:
            return day
    return None


def _periods(days: Days, first: date | None, last: date | None) -> tuple[Grain, list[Period]]:
    if not days:
        return "day", []
    last = last or max(days)[0]
    first = first or min(min(days)[0], last - _SHORTEST_SPAN)
    grain = grain_for(first, last)
    counts: Counter[tuple[date, bool]] = Counter()
    for day, is_own, count in days:
        counts[start_of(day, grain), is_own] += count
    return grain, [
        Period(
            since=max(start, first),
            until=min(end_of(start, grain), last),
            own=counts[start, True],
            borrowed=counts[start, False],
        )
        for start in starts(first, last, grain, {start for start, _ in counts})
    ]
