"""Use strengthens a memory and neglect lets it sleep. A recall only leaves a row; a worker does the rest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.sql import fetch, insert
from memories import strength
from memories.models import Memory, Strength, Tier, Transition, Use

_ROWS_PER_STEP = 1000
_LOCKED = Memory.Commitment.LOCKED
_NEEDED = ("status", "importance", "commitment", "created_at")


@dataclass
class _Uses:
    hits: list[datetime] = field(default_factory=list)
    close: list[datetime] = field(default_factory=list)
    relied_on: list[datetime] = field(default_factory=list)


def record_use(hits: Sequence[int], *, close: Sequence[int] = (), relied_on: Sequence[int] = ()) -> None:
    """The serials are of the caller's own memories: a borrower's use moves nothing."""
    if hits:
        insert([Use(hits=list(hits), close=list(close), relied_on=list(relied_on))])


def apply_pending_uses() -> bool:
    """Apply a step's worth, and say whether there may be more."""
    rows = fetch(
        f"""DELETE FROM memories_use WHERE id IN (
                SELECT id FROM memories_use ORDER BY id LIMIT {_ROWS_PER_STEP} FOR UPDATE SKIP LOCKED)
            RETURNING hits, close, relied_on, at"""
    )
    uses: dict[int, _Uses] = defaultdict(_Uses)
    for *lists, at in sorted(rows, key=lambda row: row[-1]):
        for name, serials in zip(("hits", "close", "relied_on"), lists, strict=True):
            for serial in serials:
                getattr(uses[serial], name).append(at)
    if not uses:
        return False
    believed = Memory.objects.filter(serial__in=uses, tier=Tier.LASTING).exclude(status=Memory.Status.RETIRED)
    # The row locks make racing workers see each other's nudges. Never waiting for one rules out a deadlock.
    memories = list(believed.select_for_update(no_key=True, skip_locked=True).only(*_NEEDED))
    strengths = strengths_of(memories)
    for memory in memories:
        _apply(memory, strengths[memory.serial], uses[memory.serial])
    save_strengths(list(strengths.values()))
    busy = set(believed.values_list("serial", flat=True)) - strengths.keys()
    _put_off(rows, busy)
    return len(rows) == _ROWS_PER_STEP and not busy


def _put_off(rows: Sequence[tuple[Any, ...]], busy: set[int]) -> None:
    """Leave the uses of memories that someone else holds for the next run."""
    left = [([[serial for serial in serials if serial in busy] for serials in lists], at) for *lists, at in rows]
    insert([Use(hits=hits, close=close, relied_on=relied_on, at=at) for (hits, close, relied_on), at in left if hits])


def _apply(memory: Memory, state: Strength, uses: _Uses) -> None:
    # A use that its owner then called unhelpful must not undo that feedback.
    hits, close, relied_on = (
        [at for at in times if not state.faulted_at or at > state.faulted_at]
        for times in (uses.hits, uses.close, uses.relied_on)
    )
    if not hits or (memory.status == Memory.Status.DORMANT and not close):
        return
    state.traces = strength.used(state.traces, hits, first=state.uses == 0)
    state.uses += len(hits)
    state.last_used_at = max(hits[-1], state.last_used_at or hits[-1])
    wake(memory, state)
    cooldown = timedelta(hours=settings.ENGRAM_NUDGE_COOLDOWN_HOURS)
    for at in relied_on:
        if state.nudged_at is None or at - state.nudged_at >= cooldown:
            state.nudged_at, memory.importance = at, strength.nudged(memory.importance)
            note_change(memory, state, Transition.Event.REINFORCED)


def wake(memory: Memory, state: Strength | None = None) -> None:
    if memory.status == Memory.Status.DORMANT:
        memory.status = Memory.Status.ACTIVE
        note_change(memory, state or strengths_of([memory])[memory.serial], Transition.Event.WOKEN)


def refresh(memory: Memory) -> None:
    """Wake a memory that its owner has just stated again, and keep it awake for a while."""
    state = strengths_of([memory])[memory.serial]
    reanimate(state, 1)
    wake(memory, state)
    save_strengths([state])


def give_feedback(memory: Memory, *, positive: bool) -> None:
    state = strengths_of([memory])[memory.serial]
    if positive:
        reanimate(state, strength.PRAISE)
        wake(memory, state)
    else:
        state.traces, state.faulted_at = strength.scaled(state.traces, strength.FAULT), timezone.now()
    note_change(memory, state, Transition.Event.PRAISED if positive else Transition.Event.FAULTED)
    save_strengths([state])


def reanimate(state: Strength, factor: float) -> None:
    """Strengthen by `factor`, or by more if that is what it takes to stay awake for a while."""
    asleep_by = strength.dormant_below() / strength.strength(state.traces, timezone.now().timestamp())
    state.traces = strength.scaled(state.traces, max(factor, strength.PRAISE * asleep_by))


def fade_some() -> bool:
    """Send a step's worth of unused memories to sleep, and say whether there may be more."""
    now = timezone.now()
    lifetime = strength.fades_at(strength.unused(now)) - now
    due = Q(strength__fades_at__lte=now) | Q(strength=None, created_at__lte=now - lifetime)
    awake = Memory.objects.filter(due, status=Memory.Status.ACTIVE, tier=Tier.LASTING).exclude(commitment=_LOCKED)
    memories = list(awake.select_for_update(of=["self"], no_key=True, skip_locked=True).only(*_NEEDED)[:_ROWS_PER_STEP])
    strengths = strengths_of(memories)
    for memory in memories:
        memory.status = Memory.Status.DORMANT
    Memory.objects.filter(serial__in=strengths).update(status=Memory.Status.DORMANT)
    insert([_transition(memory, strengths[memory.serial], Transition.Event.FADED, now) for memory in memories])
    return len(memories) == _ROWS_PER_STEP


def strengths_of(memories: Sequence[Memory]) -> dict[int, Strength]:
    stored = Strength.objects.in_bulk([memory.serial for memory in memories])
    return {
        memory.serial: stored.get(memory.serial)
        or Strength(memory_id=memory.serial, traces=strength.unused(memory.created_at))
        for memory in memories
    }


def save_strengths(states: Sequence[Strength]) -> None:
    for state in states:
        state.fades_at = strength.fades_at(state.traces)
    changing = ["traces", "uses", "last_used_at", "nudged_at", "faulted_at", "fades_at"]
    Strength.objects.bulk_create(states, update_conflicts=True, unique_fields=["memory"], update_fields=changing)


def note_change(memory: Memory, state: Strength, event: Transition.Event, effective_at: datetime | None = None) -> None:
    """Save a memory's new status and importance, with the line in its history."""
    fetch(
        "UPDATE memories_memory SET status = %s, importance = %s WHERE serial = %s",
        [str(memory.status), memory.importance, memory.serial],
    )
    insert([_transition(memory, state, event, effective_at or timezone.now())])


def _transition(memory: Memory, state: Strength, event: Transition.Event, effective_at: datetime) -> Transition:
    return Transition(
        memory_id=memory.serial,
        event=event,
        status=memory.status,
        importance=memory.importance,
        activation=strength.activation(state.traces, timezone.now(), locked=memory.commitment == _LOCKED),
        effective_at=effective_at,
    )
