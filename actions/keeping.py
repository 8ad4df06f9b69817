"""Handing over notes."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any, NotRequired, TypedDict, Unpack, cast
from uuid import UUID

from accounts.actor import Ability, Actor
from accounts.errors import Conflict
from actions.base import Reply, action
from actions.finding import find_lasting, find_memories
from actions.showing import Memory, shown_fields
from actions.sources import Source, describe_sources
from memories import models
from memories.intake import default_exposure, keep_sources, new_source
from memories.locking import take_owners_turn
from memories.models import Channel
from memories.revision import inherited_from
from sharing.audience import readers_of
from sharing.corrections import settle_grants
from sharing.locks import hold_places
from sharing.places import working_anywhere, writing_place
from sharing.readable import readable

_OPTIONS = ("type", "polarity", "commitment", "tags", "metadata")
_NEED_RECALL = ("tags", "metadata", "provenance", "importance", "activation")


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
    supersedes: NotRequired[str]
    keep_grants: NotRequired[bool]


class Kept(Reply):
    memories: list[Memory]
    conflicts: list[Memory]
    visible_to: list[str]
    # After a correction: who could read the old memory by a grant on it alone, and cannot read the new one.
    affected: list[str] = []


class KeptBatch(Reply):
    results: list[Kept | Source]


@action(Ability.WRITE)
def remember(actor: Actor, /, **note: Unpack[Note]) -> Kept | Source:
    """Keep a note. It is recallable when this returns; if deriving it fails, the reply is 202 with its source."""
    return _keep_notes(actor, [note])[0]


@action(Ability.WRITE)
def remember_batch(actor: Actor, /, *, items: Sequence[Note], **for_all: Any) -> KeptBatch:
    """Keep many notes: all or, if one is refused, none. A place or exposure beside `items` is their default."""
    notes = [note if "supersedes" in note else cast(Note, {**for_all, **note}) for note in items]
    return KeptBatch(results=list(_keep_notes(actor, notes)))


def _keep_notes(actor: Actor, notes: Sequence[Note]) -> Sequence[Kept | Source]:
    place_of, exposure_in = cache(partial(writing_place, actor)), cache(partial(default_exposure, actor))
    sources = []
    replaced: dict[UUID, models.Memory] = {}
    for note in notes:
        if "supersedes" in note:
            old = _to_replace(actor, note, replaced.values())
            source = new_source(actor, Channel.REMEMBER, old.place, note.get("exposure", old.exposure))
            source.options, replaced[source.id] = inherited_from(old), old
        else:
            place = place_of(note.get("project"), note.get("context"))
            source = new_source(actor, Channel.REMEMBER, place, note.get("exposure") or exposure_in(place))
        source.text, source.intent = note["note"], note.get("intent", "")
        source.options |= _options(note)
        sources.append(source)
    derived = keep_sources(actor, sources)
    if derived is None:
        return describe_sources(actor, sources)
    keeping_grants = {source.id for source, note in zip(sources, notes, strict=True) if note.get("keep_grants")}
    named = {key: settle_grants(actor, old, derived[key], keep=key in keeping_grants) for key, old in replaced.items()}
    replies = dict(zip(derived, report(actor, list(derived.values())), strict=True))
    for key, names in named.items():
        replies[key].affected = sorted(names - set(replies[key].visible_to))
    return list(replies.values())


def _to_replace(actor: Actor, note: Note, others: Iterable[models.Memory]) -> models.Memory:
    actor.require(Ability.RECALL, *([Ability.SHARE] if note.get("keep_grants") else []))
    actor = working_anywhere(actor)
    # Its successor lands in its place, which is locked ahead of it.
    hold_places([memory.place for memory in find_memories(actor, [note["supersedes"]])])
    take_owners_turn(actor.user_id)
    old = find_lasting(actor, note["supersedes"])
    if old.status == models.Memory.Status.RETIRED or old in others:
        raise Conflict("This memory is retired. Correct the one that replaced it, or restore it.", code="retired")
    return old


def report(actor: Actor, groups: Sequence[Sequence[models.Memory]]) -> list[Kept]:
    memories = {memory.serial: memory for group in groups for memory in group}
    rivals = _readable_rivals(actor, memories.values())
    shown = shown_fields(working_anywhere(actor) if rivals else actor, [*memories, *rivals], via="remember")
    if Ability.RECALL not in actor.abilities:
        # A repeated note is an earlier memory, whose other fields this token may not read.
        shown = {serial: {k: v for k, v in fields.items() if k not in _NEED_RECALL} for serial, fields in shown.items()}
    readers = dict(zip(memories, readers_of(actor, list(memories.values())), strict=True))

    def listed(serials: Iterable[int]) -> list[Memory]:
        return [Memory(**shown[serial]) for serial in dict.fromkeys(serials) if serial in shown]

    return [
        Kept(
            memories=listed(memory.serial for memory in group),
            conflicts=listed(serial for memory in group for serial in memory.contradicts),
            visible_to=sorted({name for memory in group for name in readers[memory.serial]}),
        )
        for group in groups
    ]


def _readable_rivals(actor: Actor, memories: Iterable[models.Memory]) -> list[int]:
    """A conflict is always filed in the inbox, but this token hears of it only if it may read the other side."""
    rivals = {serial for memory in memories for serial in memory.contradicts}
    if not rivals or Ability.RECALL not in actor.abilities:
        return []
    return list(readable(working_anywhere(actor)).memories.filter(serial__in=rivals).values_list("serial", flat=True))


def _options(note: Note) -> dict[str, Any]:
    options = {name: value for name, value in note.items() if name in _OPTIONS}
    if "occurred_at" in note:
        options["occurred_at"] = note["occurred_at"].isoformat()
    return options
