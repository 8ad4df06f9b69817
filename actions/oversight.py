"""The owner's view: what a grant would reach, who can read a memory, and who did."""

from datetime import datetime
from uuid import UUID

from django.db.models import Count, Q

from accounts.actor import Ability, Actor
from accounts.ids import require_id
from accounts.models import AuditEvent
from accounts.users import find_user
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.finding import find_own_memories
from actions.grants import Grant, describe_grants, find_target
from actions.naming import user_names
from actions.showing import Memory, show
from memories import models
from sharing import models as sharing
from sharing.audience import access_to, readers_of
from sharing.grants import model_for, reached_by
from sharing.loans import not_yours
from sharing.places import working_anywhere
from sharing.readable import readable


class Preview(Reply):
    reached: int
    held_back: int
    # The newest of each.
    reached_memories: list[Memory]
    held_back_memories: list[Memory]


class Audience(Reply):
    visible_to: list[str]
    grants: list[Grant]
    handoffs: list[UUID]


class Read(Reply):
    id: UUID
    reader: str
    memories: list[UUID]
    via: str
    at: datetime


class Event(Reply):
    id: UUID
    verb: str
    subject: UUID | None
    token_label: str
    detail: dict[str, object]
    at: datetime


@action(Ability.RECALL, writes=False)
def preview_grant(
    actor: Actor, *, memory: str | None = None, context: str | None = None, project: str | None = None, limit: int = 20
) -> Preview:
    """What a grant would let go, and what its memories' exposure would hold back. Nothing is granted."""
    target = find_target(actor, memory=memory, context=context, project=project)
    if isinstance(target, models.Memory) and target.owner_id != actor.user_id:
        raise not_yours()
    actor = working_anywhere(actor)
    grain = model_for(target).grain
    there = readable(actor).memories.filter(Q(**{"pk" if grain == "memory" else grain: target.pk}), owner=actor.user_id)
    reached = there.filter(reached_by(actor.user_id, target))
    held_back = there.exclude(reached_by(actor.user_id, target))
    newest = [list(part.order_by("-serial").values_list("serial", flat=True)[:limit]) for part in (reached, held_back)]
    counts = there.aggregate(all=Count("*"), reached=Count("pk", filter=Q(reached_by(actor.user_id, target))))
    return Preview(
        reached=counts["reached"],
        held_back=counts["all"] - counts["reached"],
        reached_memories=show(actor, newest[0], via="preview"),
        held_back_memories=show(actor, newest[1], via="preview"),
    )


@action(Ability.RECALL, writes=False)
def get_audience(actor: Actor, *, id: str) -> Audience:
    """Who can read one of your memories now, and through which grants and hand-offs."""
    [memory] = find_own_memories(working_anywhere(actor), [id])
    ids = [access.grant_id for access in access_to([memory])]
    grants = [grant for model in sharing.GRANT_MODELS for grant in model.objects.filter(id__in=ids)]
    through_copies = access_to(list(models.Memory.objects.filter(copy_of=memory)))
    handoffs = sharing.MemoryGrant.objects.filter(id__in=[access.grant_id for access in through_copies])
    return Audience(
        visible_to=sorted(readers_of(actor, [memory])[0] | {access.user_name for access in through_copies}),
        grants=describe_grants(actor, grants),
        handoffs=list(handoffs.values_list("handoff", flat=True)),
    )


@action(Ability.RECALL, writes=False)
def list_reads(
    actor: Actor,
    *,
    memory: str | None = None,
    reader: str | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Read]:
    """Who was shown which of your memories, and when."""
    actor.require_unbound()
    reads = sharing.Read.objects.filter(owner=actor.user_id)
    if memory:
        reads = reads.filter(memories__contains=[require_id(memory, "memory")])
    if reader:
        reads = reads.filter(reader=find_user(reader))
    rows, next_cursor = newest_first([reads], cursor, limit)
    names = user_names(row.reader_id for row in rows)
    results = [Read(id=r.id, reader=names[r.reader_id], memories=r.memories, via=r.via, at=r.at) for r in rows]
    return Page[Read](results=results, next=next_cursor)


@action(Ability.RECALL, writes=False)
def list_events(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Event]:
    """The audit trail of what was done in your name. It holds no memory text."""
    actor.require_unbound()
    rows, next_cursor = newest_first([AuditEvent.objects.filter(actor=actor.user_id)], cursor, limit)
    return Page[Event](results=[Event.model_validate(row, from_attributes=True) for row in rows], next=next_cursor)
