from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid, found
from accounts.ids import require_id
from accounts.users import find_user
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.finding import find_memories, find_own_memories
from actions.naming import place_names, user_names
from sharing import models
from sharing.grants import Terms, check_terms, no_later_than_its_task, on_memory_in_binding
from sharing.handoffs import end_handoffs, fill
from sharing.locks import hold_places, hold_users
from sharing.places import working, working_anywhere, writing_place


class HandOff(Reply):
    id: UUID
    sender: str
    to: str
    context: str | None
    # The snapshots' ids, by which the recipient reads them.
    memories: list[UUID]
    expires_at: datetime
    created_at: datetime


@action(Ability.SHARE)
def hand_off(
    actor: Actor,
    *,
    to: str,
    memories: Sequence[str] = (),
    notes: Sequence[str] = (),
    ttl_seconds: int | None = None,
    context: str | None = None,
) -> HandOff:
    """Give one user a read-only snapshot of your memories or working notes, for a short time."""
    if not memories and not notes:
        raise Invalid("Name some memories, or write some notes.", field="memories")
    recipient = find_user(to)
    check_terms(actor, recipient, Terms())
    context_id = writing_place(actor, context=context).context if context else None
    sender, owner = working(actor, context=context), working_anywhere(actor)
    # The snapshots will lie where their originals do.
    hold_places([sender.place, *(memory.place for memory in find_memories(owner, memories))])
    hold_users([actor.user_id, recipient.id])
    originals = find_own_memories(owner, memories)
    expires_at = timezone.now() + timedelta(seconds=ttl_seconds or settings.ENGRAM_HANDOFF_SECONDS)
    handoff = models.HandOff.objects.create(
        sender_id=actor.user_id,
        recipient=recipient,
        context_id=context_id,
        expires_at=no_later_than_its_task(context_id, expires_at) or expires_at,
    )
    snapshots = fill(handoff, sender, originals, notes)
    audit(
        actor, "handoff.made", handoff.id, to=recipient.id, memories=[m.id for m in originals], snapshots=len(snapshots)
    )
    return _describe(actor, [handoff])[0]


@action(writes=False)
def list_handoffs(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[HandOff]:
    """The hand-offs that you gave and that have not ended."""
    rows, next_cursor = newest_first([_sent_by(actor)], cursor, limit)
    return Page[HandOff](results=_describe(actor, rows), next=next_cursor)


@action(Ability.SHARE)
def end_handoff(actor: Actor, *, id: str) -> None:
    """End a hand-off before its time, and erase its snapshots."""
    handoff = found(_sent_by(actor).filter(id=require_id(id, "hand-off")).first(), "hand-off")
    audit(actor, "handoff.revoked", handoff.id)
    end_handoffs(actor, models.HandOff.objects.filter(id=handoff.id))


def _sent_by(actor: Actor) -> QuerySet[models.HandOff]:
    sent = models.HandOff.objects.filter(sender=actor.user_id, expires_at__gt=timezone.now())
    if not actor.binding:
        return sent
    beyond = models.MemoryGrant.objects.filter(~on_memory_in_binding(actor), owner=actor.user_id, handoff__isnull=False)
    return sent.filter(~Q(id__in=beyond.values("handoff")))


def _describe(actor: Actor, handoffs: Sequence[models.HandOff]) -> list[HandOff]:
    users = user_names(handoff.recipient_id for handoff in handoffs)
    places = place_names(actor, (handoff.context_id for handoff in handoffs))
    snapshots: dict[UUID, list[UUID]] = {handoff.id: [] for handoff in handoffs}
    lent = models.MemoryGrant.objects.filter(handoff__in=handoffs).order_by("content_object")
    for handoff_id, memory_id in lent.values_list("handoff", "content_object__id"):
        snapshots[handoff_id].append(memory_id)
    return [
        HandOff(
            id=handoff.id,
            sender=actor.name,
            to=users[handoff.recipient_id],
            context=places.get(handoff.context_id),
            memories=snapshots[handoff.id],
            expires_at=handoff.expires_at,
            created_at=handoff.created_at,
        )
        for handoff in handoffs
    ]
