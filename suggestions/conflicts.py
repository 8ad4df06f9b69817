"""Engram nominates likely contradictions; the owner decides. Until then both memories stay."""

from collections.abc import Sequence
from typing import Any

from accounts.actor import Actor
from accounts.sql import fetch
from memories import revision
from memories.language.contradiction import compare
from memories.models import Channel, Memory, Source, Tier
from suggestions.accepting import Choice
from suggestions.filing import nominate
from suggestions.models import Item, Recap
from suggestions.neighbours import earlier_neighbours
from suggestions.subjects import subjects_of

ACTION = "supersede"


def notice(*, memories: Sequence[Memory], source: Source, **signal: Any) -> None:
    """Compare new notes with their neighbours. Messages and documents report what others said, and are left alone."""
    notes = [m for m in memories if m.tier == Tier.LASTING and m.position is None and m.channel != Channel.ARTIFACT]
    if not notes:
        return
    neighbours = earlier_neighbours(notes)
    for memory in notes:
        items = []
        for other in neighbours.get(memory.serial, []):
            older, newer = (other, memory) if other.stated_at <= memory.stated_at else (memory, other)
            said_together = other.stated_at == memory.stated_at and other.text in source.text
            if not said_together and compare(older.text, newer.text) == "conflict":
                items.append(dispute(older.serial, newer.serial))
                memory.contradicts = [*memory.contradicts, other.serial]
        if items:
            # The conflicts of one batch or import make one entry.
            file_conflicts(memory, items, group=str(source.options.get("import", source.id)))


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
