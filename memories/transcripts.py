"""Keeping a conversation's messages, of which a caller may send some or all again."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NotRequired, TypedDict

import orjson
from django.db.models import Max, Q

from accounts.sql import insert, take_turns
from memories.models import Message, Source

_ASSISTANTS = {"assistant", "ai", "bot", "model", "chatgpt", "claude code", "codex", "copilot", "gemini"}


class Utterance(TypedDict):
    text: str
    speaker: NotRequired[str]
    role: NotRequired[str]
    id: NotRequired[str]
    at: NotRequired[datetime]


def keep_transcript(source: Source, utterances: Sequence[Utterance]) -> Source:
    """Save `source` with the messages that its context lacks. If it lacks none, return the source that has them."""
    take_turns("transcript", f"{source.owner_id}:{source.context_id}")
    earlier = Message.objects.filter(Q(owner=source.owner_id, context=source.context_id))
    messages = [_as_message(source, utterance) for utterance in utterances]
    # What was only observed is dropped in time, so recording it on purpose is no repeat.
    repeats = earlier.filter(fingerprint__in={message.fingerprint for message in messages}, source__tier=source.tier)
    fresh = _not_yet_kept(messages, Counter(repeats.values_list("fingerprint", flat=True)))
    if not fresh:
        return repeats.latest("position").source
    last = earlier.aggregate(last=Max("position"))["last"] or 0
    for position, message in enumerate(fresh, start=last + 1):
        message.position = position
    source.passages = len(fresh)
    insert([source])
    insert(fresh)
    return source


def _as_message(source: Source, utterance: Utterance) -> Message:
    ref, at = utterance.get("id", ""), utterance.get("at")
    speaker = utterance.get("speaker") or utterance.get("role", "")
    identity = orjson.dumps([ref or (at and at.timestamp()), speaker, utterance["text"]])
    return Message(
        source_id=source.id,
        owner_id=source.owner_id,
        context_id=source.context_id,
        fingerprint=int.from_bytes(hashlib.blake2b(identity, digest_size=8).digest(), signed=True),
        ref=ref,
        speaker=speaker,
        by_assistant=utterance.get("role", speaker).casefold() in _ASSISTANTS,
        text=utterance["text"],
        at=at.isoformat() if at else "",
    )


def _not_yet_kept(messages: Sequence[Message], kept: Counter[int]) -> list[Message]:
    fresh: list[Message] = []
    for message in messages:
        # With neither id nor time, a "yes" that follows something new was said again, not sent again.
        may_be_repeat = message.ref or message.at or not fresh
        if may_be_repeat and kept[message.fingerprint] > 0:
            kept[message.fingerprint] -= 1
        else:
            fresh.append(message)
    return fresh
