"""A note that is told again adds to the memory that already holds it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from accounts.sql import fetch
from memories.locking import take_owners_turn
from memories.models import Memory, Source
from memories.reinforcement import refresh

_STATED_AGAIN = ("type", "polarity", "commitment")


def merge_repeats(drafts: Sequence[tuple[Memory, Source]]) -> list[Memory]:
    """For each unsaved draft of one owner: the memory or earlier draft that it repeats, else itself."""
    notes = [draft for draft, _ in drafts if draft.fingerprint is not None]
    known: dict[Hashable, list[Memory]] = defaultdict(list)
    for memory in _alike(notes):
        known[_identity(memory)].append(memory)
    merged = []
    for draft, source in drafts:
        alike = known[_identity(draft)] if draft.fingerprint is not None else []
        # The same words about another time tell of another event.
        original = next(
            (m for m in alike if "occurred_at" not in source.options or m.occurred_at == draft.occurred_at), None
        )
        if original:
            _absorb(original, source)
        else:
            alike.append(draft)
        merged.append(original or draft)
    return merged


def _alike(notes: Sequence[Memory]) -> list[Memory]:
    if not notes:
        return []
    owner_id = notes[0].owner_id
    take_owners_turn(owner_id)
    rows = fetch(
        "SELECT serial FROM memories_memory WHERE fingerprint = ANY(%s::bigint[]) AND owner_id = %s"
        " AND status <> 'retired' ORDER BY serial FOR NO KEY UPDATE",
        [[note.fingerprint for note in notes], owner_id],
    )
    return list(Memory.objects.filter(serial__in=[serial for (serial,) in rows]).order_by("serial")) if rows else []


def _identity(memory: Memory) -> Hashable:
    periods = tuple(tuple(period) for period in memory.periods)
    return memory.fingerprint, memory.project_id, memory.context_id, str(memory.exposure), periods


def _absorb(original: Memory, source: Source) -> None:
    changes = {name: source.options[name] for name in _STATED_AGAIN if name in source.options}
    if "tags" in source.options:
        changes["tags"] = list(dict.fromkeys([*original.tags, *source.options["tags"]]))
    if "metadata" in source.options:
        changes["metadata"] = original.metadata | source.options["metadata"]
    for name, value in changes.items():
        setattr(original, name, value)
    if changes and original.serial is not None:
        original.save(update_fields=list(changes))
    if original.status == Memory.Status.DORMANT:
        refresh(original)
