"""Handing over notes and conversations."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any, NotRequired, TypedDict, Unpack

from accounts.actor import Ability, Actor, Place
from accounts.audit import audit, audit_each
from accounts.errors import Invalid
from accounts.sql import fetch, insert
from actions.base import Reply, action
from actions.showing import Memory, shown_fields
from actions.sources import Source, describe_sources
from memories import models
from memories.models import Channel, Exposure
from memories.queue import nudge, try_to_derive
from memories.transcripts import Utterance, keep_transcript
from sharing.audience import readers_of
from sharing.places import writing_place

_OPTIONS = ("type", "polarity", "commitment", "tags", "metadata")


class Note(TypedDict):
    note: str
    intent: NotRequired[str]
    project: NotRequired[str]
    context: NotRequired[str]
    exposure: NotRequired[str]
    type: NotRequired[str]
    polarity: NotRequired[str]
    commitment: NotRequired[str]
    tags: NotRequired[list[str]]
    metadata: NotRequired[dict[str, Any]]
    occurred_at: NotRequired[datetime]


class Kept(Reply):
    memories: list[Memory]
    conflicts: list[Memory]
    visible_to: list[str]


class KeptBatch(Reply):
    results: list[Kept | Source]


@action(Ability.WRITE)
def remember(actor: Actor, **note: Unpack[Note]) -> Kept | Source:
    """Keep a note. It is recallable when this returns; if deriving it fails, the reply is 202 with its source."""
    return _keep_notes(actor, [note])[0]


@action(Ability.WRITE)
def remember_batch(actor: Actor, *, items: Sequence[Note]) -> KeptBatch:
    """Keep many notes: all of them or, if one is refused, none."""
    return KeptBatch(results=list(_keep_notes(actor, items)))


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
    place = writing_place(actor, project, context)
    if not place.context:
        raise Invalid("A conversation needs a context: any name of your choosing.", field="context")
    offered = _source(actor, Channel.CONVERSATION, place, exposure or default_exposure(actor, place))
    source = keep_transcript(offered, messages)
    if source is offered:
        audit(actor, "source.kept", source.id, messages=source.passages)
        nudge(source)
    return describe_sources(actor, [source])[0]


def _keep_notes(actor: Actor, notes: Sequence[Note]) -> Sequence[Kept | Source]:
    place_of, exposure_in = cache(partial(writing_place, actor)), cache(partial(default_exposure, actor))
    sources = []
    for note in notes:
        place = place_of(note.get("project"), note.get("context"))
        source = _source(actor, Channel.REMEMBER, place, note.get("exposure") or exposure_in(place))
        source.text, source.intent, source.options = note["note"], note.get("intent", ""), _options(note)
        sources.append(source)
    insert(sources)
    audit_each(actor, "source.kept", [source.id for source in sources])
    derived = try_to_derive(sources)
    if derived is None:
        for source in sources:
            nudge(source)
        return describe_sources(actor, sources)
    return _report(actor, list(derived.values()))


def _report(actor: Actor, groups: Sequence[Sequence[models.Memory]]) -> list[Kept]:
    memories = {memory.serial: memory for group in groups for memory in group}
    shown = shown_fields(actor, list(memories), via="remember")
    readers = dict(zip(memories, readers_of(actor, list(memories.values())), strict=True))
    return [
        Kept(
            memories=[Memory(**shown[memory.serial]) for memory in group if memory.serial in shown],
            conflicts=[],
            visible_to=sorted({name for memory in group for name in readers[memory.serial]}),
        )
        for group in groups
    ]


def _options(note: Note) -> dict[str, Any]:
    options = {name: value for name, value in note.items() if name in _OPTIONS}
    if "occurred_at" in note:
        options["occurred_at"] = note["occurred_at"].isoformat()
    return options


def _source(actor: Actor, channel: Channel, place: Place, exposure: str) -> models.Source:
    return models.Source(
        owner_id=actor.user_id,
        project_id=place.project,
        context_id=place.context,
        exposure=exposure,
        channel=channel,
        token_label=actor.token_label,
    )


def default_exposure(actor: Actor, place: Place) -> Exposure:
    """The narrowest place that the write was made in, unless the writer chose `project` for this project."""
    if not place.context:
        return Exposure.PROJECT if place.project else Exposure.PRIVATE
    chosen = "SELECT 1 FROM memories_widedefault WHERE user_id = %s AND project_id = %s"
    return Exposure.PROJECT if place.project and fetch(chosen, [actor.user_id, place.project]) else Exposure.CONTEXT
