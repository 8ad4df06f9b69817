"""An accepted candidate becomes the recipient's own memory, through the same pipeline as a note."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q

from accounts.actor import Actor, Place
from accounts.audit import audit
from accounts.errors import NotFound
from accounts.models import User
from memories.intake import keep_sources, new_source
from memories.models import Channel, Exposure, Memory, Source, Tier
from sharing.grants import Terms, give
from sharing.places import workable_contexts, workable_projects, writing_place
from suggestions.models import Item, Recap

Choice = Mapping[str, Any]

_RECIPIENT_MAY_SET = ("type", "polarity", "commitment", "tags")


def keep_candidates(actor: Actor, recap: Recap, chosen: Sequence[tuple[Item, Choice]]) -> None:
    if not chosen:
        return
    default_place = _landing_place(actor, recap)
    sources = [_source(actor, recap, item, choice, default_place) for item, choice in chosen]
    derived = keep_sources(actor, sources) or {}
    for (item, _), source in zip(chosen, sources, strict=True):
        memories = derived.get(source.id, [])
        item.became(memories)
        if item.about and memories:
            Memory.objects.filter(serial__in=item.about, tier=Tier.WORKING).update(copy_of=memories[0])
        # An edit, or a merge with what the recipient already had, may hold words that the sender never saw.
        if source.text.split() == item.text.split() and all(
            memory.created_at >= source.created_at for memory in memories
        ):
            _let_sender_keep_reading(actor, recap, memories)


def _landing_place(actor: Actor, recap: Recap) -> Place:
    """Where it was suggested, as far as the recipient may work there. Someone else's context is not kept."""
    project = recap.project_id if workable_projects(actor).filter(Q(id=recap.project_id)).exists() else None
    if actor.binding.project and recap.project_id and not (project or actor.binding.context):
        raise NotFound("place", "Access to the place that this token is bound to has ended.")
    own = recap.sender_id in (None, actor.user_id) and workable_contexts(actor).filter(Q(id=recap.context_id)).exists()
    return recap.place if own or actor.binding.context else Place(project)


def _source(actor: Actor, recap: Recap, item: Item, choice: Choice, default_place: Place) -> Source:
    project, context = choice.get("project"), choice.get("context")
    place = writing_place(actor, project, context) if project or context else default_place
    source = new_source(actor, Channel.SUGGEST, place, choice.get("exposure", Exposure.PRIVATE))
    source.text = choice.get("note", item.text)
    source.options = item.options | {name: choice[name] for name in _RECIPIENT_MAY_SET if name in choice}
    source.options["suggested_at"] = recap.created_at.isoformat()
    sender = recap.sender.name if recap.sender else "Engram"
    source.intent = " ".join(filter(None, [f"Suggested by {sender}.", source.options.pop("intent", "")]))
    return source


def _let_sender_keep_reading(owner: Actor, recap: Recap, memories: Sequence[Memory]) -> None:
    agent = recap.sender
    if agent and agent.is_agent and agent.id != owner.user_id and agent.status != User.Status.REMOVED:
        for memory in memories:
            made = give(owner, agent, memory, Terms(Place(recap.project_id), reason="It suggested this."))
            audit(owner, "grant.made", made.id, to=agent.id, grain=made.grain, target=memory.id)
