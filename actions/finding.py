"""Fetching is authorizing: these return memories by id only where the actor may have them."""

from collections.abc import Sequence

from accounts.actor import Ability, Actor
from accounts.errors import NotFound, found
from accounts.ids import require_id
from memories.models import Memory
from memories.revision import require_lasting
from sharing.loans import not_yours
from sharing.readable import reachable_own, readable


def find_memories(actor: Actor, ids: Sequence[str], *, lock: bool = False) -> list[Memory]:
    """The actor's own or borrowed memories with these ids, all or none."""
    wanted = list(dict.fromkeys(require_id(memory_id, "memory") for memory_id in ids))
    own = reachable_own(actor).memories.filter(id__in=wanted)
    memories = {memory.id: memory for memory in (own.select_for_update(no_key=True).order_by("pk") if lock else own)}
    if len(memories) < len(wanted) and Ability.RECALL in actor.abilities:
        memories |= {
            memory.id: memory for memory in readable(actor).memories.filter(id__in=set(wanted) - set(memories))
        }
    if len(memories) < len(wanted):
        raise NotFound("memory")
    return [memories[memory_id] for memory_id in wanted]


def find_own_memories(actor: Actor, ids: Sequence[str]) -> list[Memory]:
    """Locked until the transaction ends, since the caller is about to change, copy or erase them."""
    memories = find_memories(actor, ids, lock=True)
    if any(memory.owner_id != actor.user_id for memory in memories):
        raise not_yours()
    return memories


def find_lasting(actor: Actor, memory_id: str) -> Memory:
    [memory] = find_own_memories(actor, [memory_id])
    return require_lasting(memory)


def find_readable(actor: Actor, memory_id: str) -> Memory:
    return found(readable(actor, retired=True).memories.filter(id=require_id(memory_id, "memory")).first(), "memory")
