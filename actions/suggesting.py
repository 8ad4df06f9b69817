"""Offering memories to someone, and looking back on a context."""

from collections.abc import Mapping, Sequence
from typing import Any

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid
from accounts.users import find_known_to
from actions.base import action
from actions.keeping import report
from actions.recaps import Recap, describe_recaps
from actions.showing import Memory
from memories.intake import default_exposure, keep_sources, new_source
from memories.models import Channel
from sharing.places import find_context, writing_place
from suggestions import consolidation, models
from suggestions.filing import candidate, file, send
from suggestions.topics import split_topics

MOST_TOPICS = 500


class Reflected(Recap):
    # Of the memories that were kept at once.
    conflicts: list[Memory]
    visible_to: list[str]


@action(Ability.WRITE)
def suggest(
    actor: Actor,
    *,
    items: Sequence[Mapping[str, Any]],
    to: str | None = None,
    project: str | None = None,
    context: str | None = None,
) -> Recap:
    """Offer notes to a user, who decides. By default they go to whoever you work for, or to yourself."""
    recipient = find_known_to(actor, to or (actor.lineage[-1] if actor.is_agent else actor.user_id))
    recap = send(actor, recipient, [candidate(item) for item in items], writing_place(actor, project, context))
    audit(actor, "recap.sent", recap.id, to=recipient.id, items=len(items))
    return describe_recaps(actor, [recap])[0]


@action(Ability.WRITE)
def reflect(
    actor: Actor,
    *,
    context: str | None = None,
    recap: Sequence[str] = (),
    project: str | None = None,
    exposure: str | None = None,
) -> Reflected:
    """Your own recap is kept, one memory to a topic. With none, Engram drafts one from the context and suggests it."""
    if recap:
        return _keep_recap(actor, recap, project, context, exposure)
    actor.require(Ability.RECALL)
    reference = context or actor.default_context or actor.binding.context
    if not reference:
        raise Invalid("Name the context to reflect on.", field="context")
    place = find_context(actor, str(reference), project).place
    items = consolidation.consolidate(actor, place, exposure) + consolidation.draft(actor, place)
    drafted = file(
        models.Recap(recipient_id=actor.user_id, title="Worth keeping?", group=str(place.context)), items, place
    )
    audit(actor, "recap.drafted", drafted.id, items=len(items))
    return _reflected(actor, drafted, items)


def _keep_recap(
    actor: Actor, parts: Sequence[str], project: str | None, context: str | None, exposure: str | None
) -> Reflected:
    place = writing_place(actor, project, context)
    exposure = exposure or default_exposure(actor, place)
    sources = []
    for topic in (topic for part in parts for topic in split_topics(part)):
        sources.append(new_source(actor, Channel.REFLECT, place, exposure))
        sources[-1].text = topic
    if len(sources) > MOST_TOPICS:
        raise Invalid(f"A recap has at most {MOST_TOPICS} topics. Keep a long document as an artifact.", field="recap")
    derived = keep_sources(actor, sources) or {}
    items = [models.Item().became(derived.get(source.id, [])) for source in sources]
    kept = models.Recap(
        recipient_id=actor.user_id, sender_id=actor.user_id, token_label=actor.token_label, title="Recap"
    )
    return _reflected(actor, file(kept, items, place), items)


def _reflected(actor: Actor, recap: models.Recap, items: Sequence[models.Item]) -> Reflected:
    [kept] = report(actor, [[memory for item in items for memory in item.kept]])
    return Reflected(**dict(describe_recaps(actor, [recap])[0]), conflicts=kept.conflicts, visible_to=kept.visible_to)
