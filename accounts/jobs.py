from enum import StrEnum

from celery import current_app
from django.db import transaction

from accounts.activity import mark_active
from accounts.tenancy import current_organization_id


class Lane(StrEnum):
    """The queues. Each has threads of its own in a worker, so that work in one never waits for work in another."""

    RECAPS = "recaps"
    SOURCES = "sources"
    BULK = "bulk"
    SWEEPS = "sweeps"
    UPKEEP = "upkeep"


def queue(task: str, *args: int | str, lane: Lane | None = None) -> None:
    """Nudge a worker once this transaction commits. If the broker is away, a sweep finds the work by its row.

    Without a lane, the task takes the one that the settings route it to.
    """
    mark_active(current_organization_id())
    name = lane and lane.value
    transaction.on_commit(lambda: current_app.send_task(task, args, queue=name, retry=False), robust=True)
