"""Chat. A thread is a context; what the user says there is observed, and each line is answered from memory."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import cast

from django.conf import settings
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.errors import Conflict, Invalid, Unavailable, found
from accounts.ids import new_id, require_id
from accounts.sql import take_turns
from accounts.tenancy import tenant
from actions.answers import as_excerpt, by_serial, compose, count_as_used, inquiry_about, payer_of
from actions.base import action
from actions.conversations import observe
from actions.keeping import Kept, remember
from actions.showing import Memory
from actions.threads import Turn, describe_turn, describe_turns, in_thread, questions_of, still_readable
from memories.intake import keep_sources, new_source
from memories.language_model.answering import Sentence
from memories.language_model.asking import Inquiry, ask_gradually, is_available
from memories.language_model.consulting import hand_back_connection
from memories.models import Channel, Exposure
from memories.models import Memory as StoredMemory
from recall import models
from recall.answers import Grounds, find_grounds
from recall.confidence import Confidence
from recall.turns import own_turns
from recall.utterances import FURTHEST_BACK, is_question, note_in
from sharing.places import find_context, hold_open, writing_place
from sharing.readable import readable

Kind = models.Turn.Kind

_MARK = re.compile(r" \[\d+\]")


@action(Ability.RECALL, Ability.WRITE)
def say(actor: Actor, *, message: str, thread: str | None = None) -> Turn:
    """Add a line to a thread, or start one. With a language model the turn is `awaiting`, and `write_reply` ends it."""
    if thread:
        place = find_context(actor, str(require_id(thread, "context"))).place
        hold_open(place)
    else:
        # A name is never erased, so it holds none of the user's words.
        place = writing_place(actor, None, f"Chat {timezone.now():%Y-%m-%d %H:%M} {new_id().hex[-4:]}")
    turn = models.Turn(owner_id=actor.user_id, context_id=place.context)
    actor, note = in_thread(actor, place), note_in(message)
    if note is None:
        _answer(actor, turn, message)
    else:
        _keep(actor, turn, note or _last_statement(actor, turn))
    turn.save(force_insert=True)
    [described] = describe_turns(actor, [turn])
    if turn.kind == Kind.ANSWERED:
        count_as_used(actor, dict(zip(turn.cites, described.citations, strict=False)))
    return described


def _before(actor: Actor, turn: models.Turn) -> list[models.Turn]:
    earlier = own_turns(actor).filter(context=turn.context_id, id__lt=turn.id)
    return list(earlier.order_by("-id")[:FURTHEST_BACK])[::-1]


def _answer(actor: Actor, turn: models.Turn, message: str) -> None:
    before = _before(actor, turn)
    grounds = find_grounds(actor, message, list(questions_of(before).values()), before[-1].cites if before else ())
    turn.confidence, turn.cites = grounds.confidence, grounds.excerpts
    turn.kind = Kind.AWAITING if grounds.memories and is_available() else Kind.ANSWERED
    turn.built_on = grounds.memories if turn.kind == Kind.AWAITING else []
    line = observe(
        actor, context=str(turn.context_id), messages=[{"id": str(turn.id), "role": "user", "text": message}]
    )
    turn.source_id = line.id


def _last_statement(actor: Actor, turn: models.Turn) -> str:
    said = "".join(questions_of(_before(actor, turn)[-1:]).values())
    if not said or is_question(said):
        raise Invalid("Say what to keep, as in “remember this: …”. To keep a reply, pin it.", field="message")
    return said


def _keep(actor: Actor, turn: models.Turn, note: str) -> None:
    kept = remember(actor, note=note, context=str(turn.context_id))
    if not isinstance(kept, Kept):
        raise Unavailable("That could not be kept just now. Send it again.")
    made = readable(actor).memories.filter(id__in=[memory.id for memory in kept.memories])
    turn.kind, turn.cites = Kind.KEPT, list(made.order_by("serial").values_list("serial", flat=True))


@dataclass(frozen=True)
class _Writing:
    actor: Actor
    turn: models.Turn
    question: str
    shown: Mapping[int, Memory]
    inquiry: Inquiry[Sentence]


@action(Ability.RECALL, Ability.WRITE)
def write_reply(actor: Actor, *, id: str) -> Iterator[Turn]:
    """The turn as it grows. Read this after the transaction has ended: it holds no connection while the model talks."""
    actor, turn = _find(actor, id)
    if turn.kind != Kind.AWAITING:
        return iter(describe_turns(actor, [turn]))
    # Whatever happens from here on, the turn has its excerpts.
    turn.kind, turn.built_on = Kind.ANSWERED, still_readable(actor, turn.built_on)
    own_turns(actor).filter(id=turn.id).update(kind=turn.kind, built_on=turn.built_on)
    question, earlier = questions_of([turn]).get(turn.id, ""), list(questions_of(_before(actor, turn)).values())
    shown = by_serial(actor, turn.built_on, via="chat")
    if not shown:
        return iter(describe_turns(actor, [turn]))
    return _stream(_Writing(actor, turn, question, shown, inquiry_about(question, earlier, shown)))


def _stream(writing: _Writing) -> Iterator[Turn]:
    actor, sentences, sent = writing.actor, None, None
    deadline = time.monotonic() + settings.ENGRAM_LANGUAGE_MODEL_REQUEST_SECONDS
    hand_back_connection()
    with closing(ask_gradually(payer_of(actor), writing.inquiry, deadline)) as drafts:
        for sentences in drafts:
            if sentences and sentences != sent:
                with tenant(actor.organization_id):
                    is_allowed = still_readable(actor, list(writing.shown)) == list(writing.shown)
                hand_back_connection()
                if not is_allowed:
                    break
                sent = sentences
                yield _as_written(writing, sentences)[0].model_copy(update={"writing": True})
    with tenant(actor.organization_id):
        finished = _finish(writing, sentences)
    yield finished


def _as_written(writing: _Writing, sentences: Sequence[Sentence] | None) -> tuple[Turn, dict[int, Memory]]:
    turn = writing.turn
    grounds = Grounds(cast(Confidence, turn.confidence), turn.built_on, turn.cites)
    answer, cited = compose(grounds, writing.shown, sentences)
    described = describe_turn(turn, writing.question, answer)
    described.fleeting = bool(sentences) and any(memory.borrowed for memory in writing.shown.values())
    return described, cited


def _finish(writing: _Writing, sentences: Sequence[Sentence] | None) -> Turn:
    actor, turn = writing.actor, writing.turn
    # An erasure takes the same locks, so it either sees the stored reply or is seen here.
    own = StoredMemory.objects.filter(serial__in=writing.shown, owner=actor.user_id)
    list(own.select_for_update(no_key=True).order_by("serial").values_list("serial"))
    if still_readable(actor, list(writing.shown)) != list(writing.shown):
        return describe_turns(actor, [turn])[0]
    described, cited = _as_written(writing, sentences)
    words = described.answer if sentences and not described.fleeting else ""
    by = described.answered_by if sentences else ""
    own_turns(actor).filter(id=turn.id).update(cites=list(cited), answer=words, answered_by=by)
    count_as_used(actor, cited)
    return described


@action(Ability.RECALL, Ability.WRITE)
def pin(actor: Actor, *, id: str, answer: str = "") -> Turn:
    """Keep a reply as a private note. A model's reply that was never stored comes back as `answer`."""
    actor, turn = _find(actor, id)
    [described] = describe_turns(actor, [turn])
    if turn.pinned:
        return described
    if turn.kind != Kind.ANSWERED or not described.citations:
        raise Conflict("There is no reply here to pin.", code="nothing_to_pin")
    if answer and still_readable(actor, turn.built_on) != turn.built_on:
        raise Conflict("A memory that this reply rests on is no longer available.", code="reply_withdrawn")
    written = answer or (described.answer if described.is_written else "")
    # Outside the thread, so that it outlasts it; private, since a reply mixes memories with different readers.
    source = new_source(actor, Channel.REMEMBER, writing_place(_in_project(actor)), Exposure.PRIVATE)
    source.text = _MARK.sub("", written) or "\n".join(map(as_excerpt, described.citations))
    by_assistant = bool(written) or any(memory.by_assistant for memory in described.citations)
    # Neither a model's words nor someone else's become instructions.
    informs = by_assistant or any(memory.borrowed for memory in described.citations)
    source.intent = "Pinned from a chat."
    source.options = {"pinned": True, "by_assistant": by_assistant, "instructs": not informs}
    keep_sources(actor, [source])
    own_turns(actor).filter(id=turn.id).update(pinned=True)
    described.pinned = True
    return described


def _in_project(actor: Actor) -> Actor:
    return replace(actor, default_project=str(actor.place.project or "home"), default_context=None)


def _find(actor: Actor, turn_id: str) -> tuple[Actor, models.Turn]:
    wanted = require_id(turn_id, "turn")
    # No row lock yet: an erasure locks places and memories first, and turns last.
    take_turns("turn", f"{actor.user_id}:{wanted}")
    turn = found(own_turns(actor).filter(id=wanted).first(), "turn")
    return in_thread(actor, find_context(actor, str(turn.context_id)).place), turn
