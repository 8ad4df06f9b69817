"""Whatever its channel, a source reaches derivation as a list of passages."""

from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

from memories.artifacts.cutting import Piece
from memories.artifacts.excerpts import citation_of, newest_version, text_of
from memories.models import Channel, Source, Tier

_CHARACTERS_PER_STEP = 100_000


@dataclass(frozen=True)
class Passage:
    source: Source
    text: str
    at: datetime
    number: int = 0
    speaker: str = ""
    ref: str = ""
    position: int | None = None
    by_assistant: bool = False
    citation: dict[str, Any] | None = None


def next_passages(source: Source, limit: int) -> list[Passage]:
    """The first passages that are not derived yet."""
    if source.channel == Channel.ARTIFACT:
        return _excerpts(source, limit)
    if source.channel != Channel.CONVERSATION and source.tier != Tier.WORKING:
        return [
            Passage(
                source, source.text, _time(source, source.options.get("occurred_at") or source.options.get("said_at"))
            )
        ]
    done = source.passages_derived
    messages = list(source.messages.order_by("position")[done : done + limit])
    lengths = accumulate(len(message.text) for message in messages)
    messages = messages[: max(sum(length <= _CHARACTERS_PER_STEP for length in lengths), 1)]
    return [
        Passage(source, m.text, _time(source, m.at), number, m.speaker, m.ref, m.position, m.by_assistant)
        for number, m in enumerate(messages, start=done)
    ]


def _excerpts(source: Source, limit: int) -> list[Passage]:
    artifact, done = source.artifact, source.passages_derived
    at = newest_version(artifact).created_at
    rows = artifact.excerpts.filter(number__gte=done).order_by("number").values_list("piece", flat=True)[:limit]
    return [
        Passage(source, text_of(piece), at, number, citation=citation_of(artifact, piece))
        for number, piece in enumerate((Piece(**row) for row in rows if row), start=done)
    ]


def _time(source: Source, spelled: str | None) -> datetime:
    return datetime.fromisoformat(spelled) if spelled else source.created_at
