"""Knowledge Health: checkups, their vitals, and what they nominated."""

from datetime import datetime
from uuid import UUID

from django.db.models import Count

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.jobs import queue
from accounts.sql import take_turns
from actions.base import Reply, action
from suggestions import models

CHECKUPS_SHOWN = 52


class Vitals(Reply):
    memories: int
    dormant: int
    # Entities that at least five memories name, and the share of them that an article covers.
    topics: int
    coverage: float
    # Memories to an entity, on average.
    depth: float
    # Of the memories that name anything, the share in the largest connected group.
    connected: float
    # The share that was used in the last 30 days.
    in_use: float
    # The last 26 weeks, oldest first.
    kept_by_week: list[int]


class Checkup(Reply):
    id: UUID
    created_at: datetime
    # None while it waits or runs.
    finished_at: datetime | None
    nominated: int
    vitals: Vitals | None


class Nominated(Reply):
    # The inbox entry, and how many of its items wait.
    recap: UUID
    kind: str
    title: str
    waiting: int


class Health(Reply):
    # Newest first.
    checkups: list[Checkup]
    nominations: list[Nominated]


@action(Ability.RECALL)
def start_checkup(actor: Actor) -> Checkup:
    """Have a worker look through your memories. It only nominates: its findings go to your inbox."""
    actor.require_unbound()
    take_turns("checkup", actor.user_id)
    checkup, _ = models.Checkup.objects.get_or_create(owner_id=actor.user_id, finished_at=None)
    audit(actor, "checkup.started", checkup.id)
    queue("suggestions.checkup.tasks.run_checkup", actor.organization_id, str(checkup.id))
    return Checkup.model_validate(checkup, from_attributes=True)


@action(Ability.RECALL, writes=False)
def get_health(actor: Actor) -> Health:
    """The vitals of your checkups over time, and the nominations that wait for you."""
    actor.require_unbound()
    checkups = models.Checkup.objects.filter(owner=actor.user_id).order_by("-id")[:CHECKUPS_SHOWN]
    entries = models.Recap.objects.filter(
        recipient=actor.user_id,
        status=models.Recap.Status.OPEN,
        group__startswith="checkup:",
        items__status=models.Item.Status.PENDING,
    )
    return Health(
        checkups=[Checkup.model_validate(checkup, from_attributes=True) for checkup in checkups],
        nominations=[
            Nominated(recap=entry.id, kind=entry.kind, title=entry.title, waiting=entry.waiting)
            for entry in entries.annotate(waiting=Count("items")).order_by("id")
        ],
    )
