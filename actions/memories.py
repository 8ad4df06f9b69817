"""Browsing, changing and erasing single memories."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q

from accounts.actor import Ability, Actor
from accounts.audit import audit, audit_each
from accounts.errors import found
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.finding import find_own_memories, find_readable
from actions.showing import Memory, show, shown_fields
from actions.sources import Erased, describe_sources, own_sources
from actions.vault_copies import copies_of
from memories import models
from memories.erasure import erase_with_echoes
from memories.models import Exposure, Tier
from memories.reinforcement import wake
from sharing.audience import readers_of
from sharing.places import working, working_anywhere
from sharing.readable import readable
from suggestions.erasure import sources_of_kin


class ChangedMemory(Memory):
    visible_to: list[str]


class Exposed(Reply):
    changed: int
    visible_to: list[str]


@action(Ability.RECALL, writes=False)
def list_memories(
    actor: Actor,
    *,
    project: str | None = None,
    context: str | None = None,
    only_here: bool = False,
    borrowed: bool | None = None,
    status: str | None = None,
    type: str | None = None,
    exposure: str | None = None,
    tags: Sequence[str] = (),
    source: UUID | None = None,
    ids: Sequence[UUID] | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Memory]:
    """What you can read where you work, newest first."""
    actor = working(actor, project, context)
    own = Q(owner_id=actor.user_id)
    filters = Q(**{name: value for name, value in {"type": type, "exposure": exposure}.items() if value})
    if borrowed is not None:
        filters &= ~own if borrowed else own
    if status:  # A borrower sees every memory as active.
        filters &= (own & Q(status=status)) | ~own if status == "active" else own & Q(status=status)
    if ids is not None:
        filters &= Q(id__in=ids)
    if only_here:
        filters &= _kept_in(actor)
    # Tags and provenance are hidden from a borrower, so they must not select for one either.
    if tags:
        filters &= own & Q(tags__contains=list(tags))
    if source:
        told = models.Provenance.objects.values("memory")
        filters &= own & Q(serial__in=told.filter(source=source).union(told.filter(source__import_part__run=source)))
    memories = readable(actor, retired=status == "retired").memories
    rows, next_cursor = newest_first([memories.filter(filters).only("id")], cursor, limit)
    return Page[Memory](results=show(actor, [row.serial for row in rows], via="list"), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_memory(actor: Actor, *, id: str, project: str | None = None, context: str | None = None) -> Memory:
    """One memory."""
    actor = working(actor, project, context)
    return found(next(iter(show(actor, [find_readable(actor, id).serial], via="get")), None), "memory")


@action(Ability.WRITE, Ability.RECALL)
def update_memory(
    actor: Actor, /, *, id: str, project: str | None = None, context: str | None = None, **changes: Any
) -> ChangedMemory:
    """Change a memory's exposure, commitment, type, polarity, tags or metadata. Widening its exposure needs `share`."""
    actor = working_anywhere(actor, project, context)
    [memory] = find_own_memories(actor, [id])
    if "exposure" in changes and _is_wider(changes["exposure"], memory.exposure):
        actor.require(Ability.SHARE)
    for name, value in changes.items():
        setattr(memory, name, value)
    # An owner who says how a memory should guide them has asked for it in their briefs.
    memory.instructs |= bool(changes.keys() & {"type", "polarity", "commitment"}) and memory.tier == Tier.LASTING
    memory.save(update_fields=[*changes, "instructs"])
    if memory.commitment == models.Memory.Commitment.LOCKED:
        wake(memory)
    audit(actor, "memory.changed", memory.id, fields=sorted(changes), exposure=memory.exposure)
    fields = shown_fields(actor, [memory.serial], via="update")[memory.serial]
    return ChangedMemory(**fields, visible_to=sorted(readers_of(actor, [memory])[0]))


@action(Ability.WRITE, Ability.SHARE)
def set_exposure(actor: Actor, *, memories: Sequence[str], exposure: str) -> Exposed:
    """Set the exposure of several memories, such as the ones that a preview showed as held back."""
    rows = find_own_memories(working_anywhere(actor), memories)
    changing = [memory for memory in rows if memory.exposure != exposure]
    for memory in changing:
        memory.exposure = exposure
    models.Memory.objects.filter(pk__in=[memory.pk for memory in changing]).update(exposure=exposure)
    audit_each(actor, "memory.changed", [memory.id for memory in changing], fields=["exposure"], exposure=exposure)
    return Exposed(changed=len(changing), visible_to=sorted(set().union(*readers_of(actor, rows))))


@action(Ability.ERASE)
def delete_memory(actor: Actor, *, id: str, project: str | None = None, context: str | None = None) -> Erased:
    """Erase a memory, its index rows and its hand-off copies. The reply lists the sources that still hold its words."""
    [memory] = find_own_memories(working_anywhere(actor, project, context), [id])
    remaining = sources_of_kin(memory)
    copies = copies_of(actor, models.Memory.objects.filter(pk=memory.pk), models.Source.objects.none())
    remaining |= erase_with_echoes(actor, memory)
    sources = describe_sources(actor, list(own_sources(actor).filter(id__in=remaining)))
    return Erased(erased=1, remaining_sources=sources).leaving(copies)


def _kept_in(actor: Actor) -> Q:
    if actor.place.context:
        return Q(context=actor.place.context)
    # Whether a borrowed memory is in its owner's home is not the borrower's to know.
    return Q(project=actor.place.project) if actor.place else Q(project=None, owner_id=actor.user_id)


def _is_wider(exposure: str, than: str) -> bool:
    return Exposure.values.index(exposure) > Exposure.values.index(than)
