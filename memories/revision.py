"""Retiring, replacing and restoring a belief. Its text is never rewritten, so the past can still be asked."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.errors import Conflict
from memories import strength
from memories.language.classification import classify
from memories.locking import take_owners_turn
from memories.models import Memory, Source, Tier, Transition
from memories.reinforcement import note_change, reanimate, save_strengths, strengths_of
from memories.signals import restored, retired


def require_lasting(memory: Memory) -> Memory:
    if memory.tier != Tier.LASTING:
        raise Conflict("This is working memory. Remember it first if it should last.", code="working_memory")
    return memory


def retire(memory: Memory, successor: Memory | None = None) -> None:
    if successor:
        _retire(memory, Transition.Event.SUPERSEDED, successor.stated_at)
        link_successor(memory, successor)
    else:
        _retire(memory, Transition.Event.RETIRED, timezone.now())


def _retire(memory: Memory, event: Transition.Event, replaced_at: datetime) -> None:
    if memory.status == Memory.Status.RETIRED:
        return
    state = strengths_of([memory])[memory.serial]
    state.traces, memory.status = strength.scaled(state.traces, strength.FAULT), Memory.Status.RETIRED
    now = timezone.now()
    # A successor that is dated before the memory itself says nothing of when the memory ended.
    note_change(memory, state, event, replaced_at if held_from(memory) < replaced_at < now else now)
    save_strengths([state])
    retired.send(Memory, memory=memory)


def restore(memory: Memory) -> None:
    if memory.status != Memory.Status.RETIRED:
        return
    state = strengths_of([memory])[memory.serial]
    reanimate(state, 1 / strength.FAULT)
    memory.status, memory.superseded_by = Memory.Status.ACTIVE, None
    memory.save(update_fields=["superseded_by"])
    note_change(memory, state, Transition.Event.RESTORED)
    save_strengths([state])
    restored.send(Memory, memory=memory)


def held_from(memory: Memory) -> datetime:
    return min(memory.stated_at, memory.created_at)


def inherited_from(old: Memory) -> dict[str, Any]:
    """The options of a source that replaces `old`."""
    options = {"supersedes": old.serial, "tags": old.tags, "metadata": old.metadata}
    # Only what its owner chose: the new words may repeat a memory, whose own settings a default must not replace.
    if old.commitment != Memory.Commitment.LEANING:
        options["commitment"] = old.commitment
    if old.type != classify(old.text).type:
        options["type"] = old.type
    return options


def retire_superseded(sources: Sequence[Source]) -> dict[UUID, Memory]:
    """Part of derivation, so that the old belief goes only when the new one arrives."""
    replaced = {}
    for source in sources:
        if "supersedes" in source.options:
            take_owners_turn(source.owner_id)
            own = Memory.objects.select_for_update(no_key=True).filter(owner=source.owner_id)
            if old := own.filter(serial=source.options["supersedes"]).first():
                dated = source.options.get("occurred_at")
                _retire(old, Transition.Event.SUPERSEDED, datetime.fromisoformat(dated) if dated else source.created_at)
                replaced[source.id] = old
    return replaced


def link_successor(old: Memory, new: Memory) -> None:
    old.superseded_by = new.serial
    old.save(update_fields=["superseded_by"])
