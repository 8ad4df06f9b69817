"""Engram nominates likely contradictions; the owner decides. Until then both memories stay."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from accounts.actor import Actor
from accounts.jobs import queue
from accounts.sql import fetch
from memories import revision
from memories.language.contradiction import compare_each
from memories.language_model.client import Payer, is_configured
from memories.language_model.judging import in_conflict
from memories.locking import take_owners_turn
from memories.models import Channel, Memory, Source, Tier
from sharing.readable import readable
from suggestions.accepting import Choice
from suggestions.filing import nominate
from suggestions.models import Item, Recap
from suggestions.neighbours import Neighbour, earlier_neighbours
from suggestions.subjects import subjects_of

ACTION = "supersede"


def notice(
    *, memories: Sequence[Memory], source: Source, found: Mapping[UUID, Sequence[Memory]], version: int, **signal: Any
) -> None:
    """Compare new notes with their neighbours. Messages and documents report what others said, and are left alone."""
    notes = [m for m in memories if m.tier == Tier.LASTING and m.position is None and m.channel != Channel.ARTIFACT]
    # The conflicts of one batch or import make one entry.
    group = str(source.options.get("import", source.id))
    told_in = {memory.serial: source_id for source_id, told in found.items() for memory in told}
    for memory in notes:
        others = [other for other in earlier_neighbours(memory, version) if not _said_together(memory, other, told_in)]
        verdicts = _verdicts(memory, others)
        if rivals := [other for other in others if verdicts[other] == "conflict"]:
            memory.contradicts = [other.serial for other in rivals]
            take_owners_turn(memory.owner_id)
            file_conflicts(memory, [dispute(*_by_age(memory, other)) for other in rivals], group)
        for other in others if is_configured() else ():
            if verdicts[other] == "unsure":
                queue("suggestions.tasks.judge_pair", source.organization_id, *_by_age(memory, other), group)


def _said_together(memory: Memory, other: Neighbour, told_in: Mapping[int, UUID]) -> bool:
    return other.stated_at == memory.stated_at and told_in.get(other.serial) == told_in[memory.serial]


def turn_around(*, memories: Mapping[Memory, datetime], **signal: Any) -> None:
    """A disputed memory that its owner states again is now the newer of the two."""
    again = {memory.serial: memory for memory in memories}
    waiting = Item.objects.filter(action=ACTION, status=Item.Status.PENDING, about__overlap=list(again))
    for item in waiting.filter(recap__recipient=next(iter(memories)).owner_id):
        older, newer = item.about
        if older in again and Memory.objects.filter(serial=newer, stated_at__lt=memories[again[older]]).exists():
            _mark(older, newer, disputed=False)
            Item.objects.filter(id=item.id).update(about=dispute(newer, older).about)
            again[older].contradicts = [*again[older].contradicts, newer]


def _verdicts(memory: Memory, others: Sequence[Neighbour]) -> dict[Neighbour, str]:
    earlier = [other for other in others if other.stated_at <= memory.stated_at]
    verdicts = compare_each([other.text for other in earlier], memory.text) if earlier else []
    later = {other: compare_each([memory.text], other.text)[0] for other in others if other not in earlier}
    return {**dict(zip(earlier, verdicts, strict=True)), **later}


def _by_age(memory: Memory, other: Neighbour) -> tuple[int, int]:
    return (other.serial, memory.serial) if other.stated_at <= memory.stated_at else (memory.serial, other.serial)


def judge_unsure(owner: Actor, older: int, newer: int, group: str) -> None:
    """File a pair that the language model finds in conflict, if both are still believed and it was never raised."""
    believed = readable(owner).memories.filter(owner=owner.user_id, serial__in=[older, newer])
    pair = {memory.serial: memory for memory in believed.select_for_update(no_key=True).order_by("serial")}
    raised = Item.objects.filter(recap__recipient=owner.user_id, action=ACTION, about=[older, newer])
    if len(pair) < 2 or raised.exists():
        return
    if in_conflict(Payer(owner.organization_id, owner.user_id), pair[older].text, pair[newer].text):
        file_conflicts(pair[newer], [dispute(older, newer)], group)


def file_conflicts(newer: Memory, items: Sequence[Item], group: str = "") -> None:
    nominate(newer.owner_id, Recap.Kind.CONFLICT, items, newer.place, title="Which of these holds?", group=group)


def dispute(older: int, newer: int) -> Item:
    """Mark the older memory, and return the item that asks the owner."""
    _mark(older, newer, disputed=True)
    return Item(action=ACTION, about=[older, newer])


def settle(actor: Actor, item: Item, choice: Choice) -> None:
    older, newer = subjects_of(actor, item)
    loser, winner = (newer, older) if choice.get("keep") == "older" else (older, newer)
    both_stand = Memory.Status.RETIRED not in (loser.status, winner.status)
    # In a chain of changes, settling one item may already have retired the middle.
    is_due = both_stand or (loser is older and loser.status != Memory.Status.RETIRED and winner.superseded_by)
    item.options = {"retired": loser.serial} if is_due else {}
    if item.options:
        revision.retire(loser, successor=winner)
    dismiss(actor, item)


def dismiss(actor: Actor, item: Item) -> None:
    older, newer = subjects_of(actor, item)
    _mark(older.serial, newer.serial, disputed=False)


def reopen(actor: Actor, item: Item) -> None:
    older, newer = subjects_of(actor, item)
    for memory in (older, newer):
        if memory.serial == item.options.get("retired"):
            revision.restore(memory)
    item.options = {}
    dispute(older.serial, newer.serial)


def _mark(older: int, newer: int, *, disputed: bool) -> None:
    fetch(
        "UPDATE memories_memory SET disputed_by = array_remove(disputed_by, %s::bigint) || %s::bigint[]"
        " WHERE serial = %s",
        [newer, [newer] if disputed else [], older],
    )
