"""Changing one's mind: correcting, retiring, restoring, and saying what helped."""

from typing import Unpack

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict
from actions.base import action
from actions.finding import find_lasting
from actions.keeping import Kept, Note, remember
from actions.showing import Memory, show
from actions.sources import Source
from memories import models, revision
from memories.reinforcement import give_feedback
from sharing.places import working_anywhere


@action(Ability.WRITE, Ability.RECALL)
def correct(actor: Actor, /, *, id: str, **note: Unpack[Note]) -> Kept | Source:
    """Replace a memory. The old one is retired, and the new one takes its project, context and exposure."""
    note["supersedes"] = id
    return remember(actor, **note)


@action(Ability.WRITE, Ability.RECALL)
def retire(actor: Actor, *, id: str, project: str | None = None, context: str | None = None) -> Memory:
    """Stop believing a memory. It leaves recall, briefs and every share, and can be restored."""
    actor = working_anywhere(actor, project, context)
    memory = find_lasting(actor, id)
    revision.retire(memory)
    return _changed(actor, memory, "memory.retired")


@action(Ability.WRITE, Ability.RECALL)
def restore(actor: Actor, *, id: str, project: str | None = None, context: str | None = None) -> Memory:
    """Believe a retired memory again. Whatever replaced it stays too."""
    actor = working_anywhere(actor, project, context)
    memory = find_lasting(actor, id)
    revision.restore(memory)
    return _changed(actor, memory, "memory.restored")


@action(Ability.WRITE, Ability.RECALL)
def feedback(actor: Actor, *, id: str, signal: str, project: str | None = None, context: str | None = None) -> Memory:
    """Say that one of your memories helped or misled. It moves activation, never importance."""
    actor = working_anywhere(actor, project, context)
    memory = find_lasting(actor, id)
    if memory.status == models.Memory.Status.RETIRED:
        raise Conflict("This memory is retired.", code="retired")
    give_feedback(memory, positive=signal == "positive")
    return _changed(actor, memory, f"memory.feedback_{signal}")


def _changed(actor: Actor, memory: models.Memory, verb: str) -> Memory:
    audit(actor, verb, memory.id)
    return show(actor, [memory.serial], via="update")[0]
