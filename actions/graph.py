"""The entity graph, as far as the caller may read it."""

from collections.abc import Sequence
from uuid import UUID

from accounts.actor import Ability, Actor
from accounts.errors import Invalid
from actions.base import Reply, action
from actions.finding import find_readable
from actions.showing import Memory, show
from memories.language.entities import entity_key
from recall.graph import Mention, Walk
from sharing.places import working
from sharing.readable import readable


class Entity(Reply):
    # What all its spellings share.
    key: str
    name: str
    # Those of this reply's memories that name it.
    memories: list[UUID]


class Graph(Reply):
    memories: list[Memory]
    # The most named first.
    entities: list[Entity]
    # Whether further memories would join these.
    more: bool


@action(Ability.RECALL, writes=False)
def get_graph(
    actor: Actor,
    *,
    memory: str | None = None,
    entity: str | None = None,
    project: str | None = None,
    context: str | None = None,
) -> Graph:
    """The memories and names within two steps of a memory or an entity; with neither, those of your latest memories."""
    if memory and entity:
        raise Invalid("Start from a memory or from an entity, not both.", field="entity")
    actor = working(actor, project, context)
    walk = Walk(readable(actor))
    if memory:
        start = find_readable(actor, memory)
        walk.from_memory(Mention(start.serial, start.entities))
    elif entity:
        walk.from_name(entity)
    else:
        walk.from_latest()
    # Names are taken from what is shown, so none leaves without its memory being in the owner's log.
    memories = show(actor, list(walk.taken), via="graph")
    return Graph(memories=memories, entities=_entities(memories), more=walk.left_some_out)


def _entities(memories: Sequence[Memory]) -> list[Entity]:
    entities: dict[str, Entity] = {}
    for memory in memories:
        for name in memory.entities:
            key = entity_key(name)
            entities.setdefault(key, Entity(key=key, name=name, memories=[])).memories.append(memory.id)
    return sorted(entities.values(), key=lambda entity: -len(entity.memories))
