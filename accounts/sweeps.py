"""Periodic work. Row-level security hides where work waits, so a sweep looks inside each organization in turn."""

import time
from collections.abc import Callable
from datetime import timedelta

from celery import current_task

from accounts.sql import fetch
from accounts.tenancy import tenant
from accounts.users import organization_ids

# Longer than the longest pause before a source is tried again.
RECENTLY = timedelta(minutes=2)
# Each sweep takes the idle organizations in turn at this pace, so its cost does not grow with their number.
SECONDS_PER_IDLE_VISIT = 4

_ORGANIZATIONS = "SELECT id, active_at > now() - %s::interval FROM accounts_organization ORDER BY id"

_last_run: dict[str, float] = {}


def in_each_organization(step: Callable[[], bool | None]) -> None:
    """Run `step` in a transaction of each organization that is due, and again while it says that there is more to do.

    A failure in one organization is raised only after the others have had their turn.
    """
    failures = []
    for organization_id in organizations_to_sweep():
        try:
            more: bool | None = True
            while more:
                with tenant(organization_id):
                    more = step()
        except Exception as failure:
            failures.append(failure)
    if failures:
        raise failures[0]


def organizations_to_sweep(recently: timedelta = RECENTLY) -> list[int]:
    """For a task that a worker runs: those used `recently` before its last run or since, and some of the others."""
    if not current_task or current_task.request.called_directly:
        return organization_ids()
    # A task may sweep several times, and each time is owed the same organizations.
    run = vars(current_task.request)
    if "organizations" not in run:
        run["organizations"] = _due(current_task.name, recently)
    return list(run["organizations"])


def _due(sweep: str, recently: timedelta) -> list[int]:
    now, before = time.time(), _last_run.get(sweep)
    due = organization_ids() if before is None else _due_between(before, now, recently)
    _last_run[sweep] = now
    return due


def _due_between(before: float, now: float, recently: timedelta) -> list[int]:
    rows = fetch(_ORGANIZATIONS, [recently + timedelta(seconds=now - before)])
    first, last = (int(moment / SECONDS_PER_IDLE_VISIT) for moment in (before, now))
    return [
        organization_id
        for place, (organization_id, active) in enumerate(rows)
        if active or (place - first) % len(rows) < max(last - first, 1)
    ]
