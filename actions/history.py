"""What was believed when. No grant reaches it."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.errors import Invalid, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.showing import Memory, shown_fields
from memories import models, strength
from memories.models import Channel, Transition
from memories.reinforcement import strengths_of
from memories.revision import held_from
from sharing.places import working, working_anywhere
from sharing.readable import readable

_MOST_VERSIONS = 50
_MOST_CHANGES = 1000
_ENDINGS = (Transition.Event.RETIRED, Transition.Event.SUPERSEDED)


class Change(Reply):
    event: str
    status: str
    importance: float
    activation: float
    at: datetime


class Version(Memory):
    held_from: datetime
    held_until: datetime | None
    superseded_by: UUID | None


class History(Page[Change]):
    # The latest changes, oldest first. The next page holds earlier ones.
    results: list[Change]
    # This memory, those that it replaced and those that replaced it, oldest first.
    versions: list[Version]
    uses: int
    # When it will go dormant if it is not used again.
    fades_at: datetime | None


class Revision(Reply):
    id: UUID
    event: str
    at: datetime
    memory: Version
    successor: Memory | None


@action(Ability.RECALL, writes=False)
def history(
    actor: Actor,
    *,
    id: str,
    project: str | None = None,
    context: str | None = None,
    cursor: str | None = None,
    limit: int = _MOST_CHANGES,
) -> History:
    """Every change in the status and strength of one of your memories, and its earlier and later versions."""
    actor = working_anywhere(actor, project, context)
    memory = found(_own(actor).filter(id=require_id(id, "memory")).first(), "memory")
    changes, next_cursor = _changes(memory, cursor, limit)
    state = strengths_of([memory])[memory.serial]
    fades = memory.status == models.Memory.Status.ACTIVE and memory.commitment != models.Memory.Commitment.LOCKED
    return History(
        results=changes,
        next=next_cursor,
        versions=list(_versions(actor, _lineage(actor, memory)).values()),
        uses=state.uses,
        fades_at=max(strength.fades_at(state.traces), timezone.now()) if fades else None,
    )


@action(Ability.RECALL, writes=False)
def timeline(
    actor: Actor,
    *,
    project: str | None = None,
    context: str | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Revision]:
    """Each time that you replaced, retired or restored a belief, newest first."""
    actor = working(actor, project, context)
    # As a scalar subquery it stays one look-up for each revision, where a join would read every memory.
    own = Subquery(_own(actor).filter(serial=OuterRef("memory")).values("serial"))
    revisions = Transition.objects.filter(memory=own, event__in=[*_ENDINGS, Transition.Event.RESTORED])
    rows, next_cursor = newest_first([revisions.select_related("memory")], cursor, limit)
    successors = list(
        _own(actor).filter(serial__in=[row.memory.superseded_by for row in rows if row.memory.superseded_by])
    )
    versions = _versions(actor, [*(row.memory for row in rows), *successors])
    results = [
        Revision(
            id=row.id,
            event=row.event,
            at=row.effective_at,
            memory=versions[row.memory_id],
            successor=versions.get(row.memory.superseded_by or 0) if row.event == Transition.Event.SUPERSEDED else None,
        )
        for row in rows
    ]
    return Page[Revision](results=results, next=next_cursor)


def _own(actor: Actor) -> QuerySet[models.Memory]:
    return readable(actor, retired=True).memories.filter(owner=actor.user_id)


def _changes(memory: models.Memory, cursor: str | None, limit: int) -> tuple[list[Change], str | None]:
    """Changes are only ever appended, so the cursor is how many earlier ones there are."""
    birth = _birth(memory)
    end = len(birth) + memory.transitions.count()
    if cursor:
        if not cursor.isdecimal() or len(cursor) > 9:
            raise Invalid("Pass the cursor as the previous page gave it.", field="cursor")
        end = min(int(cursor), end)
    start = max(end - limit, 0)
    later = memory.transitions.order_by("id")[max(start - len(birth), 0) : max(end - len(birth), 0)]
    changes = [Change.model_validate(transition, from_attributes=True) for transition in later]
    return [*birth[start:end], *changes], str(start) if start else None


def _birth(memory: models.Memory) -> list[Change]:
    born = Change(
        event="learned",
        status=models.Memory.Status.ACTIVE,
        importance=strength.born_importance(memory.channel if memory.channel != Channel.TRANSFER else Channel.REMEMBER),
        activation=strength.activation(strength.unused(memory.created_at), memory.created_at),
        at=memory.created_at,
    )
    suggested_at = memory.provenance.order_by("id").values_list("source__options__suggested_at", flat=True).first()
    if not suggested_at:
        return [born]
    candidate = {"event": "suggested", "status": "candidate", "activation": 0, "at": suggested_at}
    return [Change(**dict(born) | candidate), born]


def _lineage(actor: Actor, memory: models.Memory) -> list[models.Memory]:
    own, known, newly = _own(actor), {memory.serial: memory}, [memory]
    while newly and len(known) < _MOST_VERSIONS:
        linked = Q(superseded_by__in=[m.serial for m in newly]) | Q(serial__in=[m.superseded_by or 0 for m in newly])
        newly = list(own.filter(linked).exclude(serial__in=known)[:_MOST_VERSIONS])
        known |= {version.serial: version for version in newly}
    return sorted(known.values(), key=lambda version: (held_from(version), version.serial))


def _versions(actor: Actor, memories: Sequence[models.Memory]) -> dict[int, Version]:
    shown = shown_fields(actor, [memory.serial for memory in memories], via="history")
    endings = Transition.objects.filter(memory__in=shown, memory__status="retired", event__in=_ENDINGS).order_by("id")
    ended = dict(endings.values_list("memory", "effective_at"))
    return {
        memory.serial: Version(
            **shown[memory.serial],
            held_from=held_from(memory),
            held_until=ended.get(memory.serial),
            superseded_by=shown.get(memory.superseded_by or 0, {}).get("id"),
        )
        for memory in memories
        if memory.serial in shown
    }
