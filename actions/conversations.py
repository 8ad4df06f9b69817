"""Handing over transcripts: on purpose, or in passing."""

from collections.abc import Sequence

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid
from accounts.sql import insert
from actions.base import action
from actions.sources import Source, describe_sources
from memories import models
from memories.intake import default_exposure, new_source
from memories.models import Channel, Tier
from memories.observation import worth_observing
from memories.queue import nudge
from memories.transcripts import Utterance, keep_transcript
from sharing.places import writing_place


@action(Ability.WRITE)
def record_conversation(
    actor: Actor,
    *,
    messages: Sequence[Utterance],
    context: str | None = None,
    project: str | None = None,
    exposure: str | None = None,
) -> Source:
    """Keep a transcript; a worker makes each message recallable. Sending it again adds only what is new."""
    return _keep_messages(actor, _transcript_source(actor, Channel.CONVERSATION, project, context, exposure), messages)


@action(Ability.WRITE)
def observe(
    actor: Actor,
    *,
    messages: Sequence[Utterance],
    context: str | None = None,
    project: str | None = None,
    exposure: str | None = None,
) -> Source:
    """Take the user's side of a chat into working memory, with credentials masked. What lasts is consolidated later."""
    offered = _transcript_source(actor, Channel.OBSERVE, project, context, exposure)
    offered.tier = Tier.WORKING
    if own_words := worth_observing(messages):
        return _keep_messages(actor, offered, own_words)
    offered.status, offered.passages = models.Source.Status.READY, 0
    insert([offered])
    return describe_sources(actor, [offered])[0]


def _transcript_source(
    actor: Actor, channel: Channel, project: str | None, context: str | None, exposure: str | None
) -> models.Source:
    place = writing_place(actor, project, context)
    if not place.context:
        raise Invalid("A conversation needs a context: any name of your choosing.", field="context")
    return new_source(actor, channel, place, exposure or default_exposure(actor, place))


def _keep_messages(actor: Actor, offered: models.Source, messages: Sequence[Utterance]) -> Source:
    source = keep_transcript(offered, messages)
    if source is offered:
        audit(actor, "source.kept", source.id, messages=source.passages)
        nudge(source)
    return describe_sources(actor, [source])[0]
