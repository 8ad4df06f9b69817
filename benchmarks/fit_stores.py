"""The data sets as stores in memory, in each shape that people keep them, for fitting the ranker without a database."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np

from benchmarks.datasets import Conversation, Message, Notes, Question, as_bursts, whole_message_id
from memories.embedding.embedder import Embedding
from memories.embedding.encoder import Encoded, Encoder
from memories.embedding.files import DEFAULT_MODEL
from memories.embedding.loading import open_embedder
from memories.index.digest import digest_of
from memories.language.dates import find_periods
from memories.language.entities import find_entities
from memories.language.statements import split_statements
from recall.entries import Entry
from recall.matching import Match
from recall.pool import FOUND, Pool
from recall.question import understand

NOW = datetime(2026, 1, 1, tzinfo=UTC)
OWNER = UUID(int=0)


class RememberingEmbedder:
    """The default model, with its answers kept in a file between runs."""

    texts_at_once = 1000

    def __init__(self, folder: Path) -> None:
        self._model = open_embedder(DEFAULT_MODEL, folder)
        self._file = folder / "embeddings.pickle"
        self._known: dict[str, Embedding] = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._saved = len(self._known)

    def embed_query(self, query: str) -> Embedding:
        if query not in self._known:
            self._known[query] = self._model.embed_query(query)
        return self._known[query]

    def embed_texts(self, texts: Sequence[str]) -> Iterator[Embedding]:
        return map(self.embed_query, texts)

    def save(self) -> None:
        if len(self._known) > self._saved:
            self._file.write_bytes(pickle.dumps(self._known))


@dataclass(frozen=True)
class Kept:
    """The fields of a memory that its digest is made from."""

    label: str
    text: str
    stated_at: datetime
    speaker: str = ""
    position: int | None = None
    context_id: UUID | None = None
    owner_id: UUID = OWNER

    @property
    def entities(self) -> list[str]:
        return find_entities(self.text)

    @property
    def periods(self) -> list[list[datetime]]:
        return [[period.start, period.end] for period in find_periods(self.text, self.stated_at)]


class Store:
    def __init__(self, encoder: Encoder, memories: Sequence[Kept], questions: Sequence[Question]) -> None:
        self.encoder, self.questions = encoder, questions
        self.labels = np.array([memory.label for memory in memories])
        encodings = encoder.start_texts(memory.text for memory in memories)
        entries = [_entry(memory, encodings[memory.text]) for memory in memories]
        found = np.ones(len(memories), FOUND)
        found["serial"] = found["original"] = np.arange(len(found))
        self._pool = Pool(found.tobytes(), *map(b"".join, zip(*entries, strict=True)))

    def match(self, query: str) -> Match:
        """What a search of this store would rank. Serials are places in `labels`."""
        return Match(understand(query, self.encoder, NOW), self._pool)


def as_talk(messages: Sequence[Message]) -> list[Kept]:
    return [
        Kept(whole_message_id(message.id), part.text, message.at, message.speaker, position, UUID(int=message.session))
        for position, message in enumerate(messages)
        for part in split_statements(message.text)
    ]


def as_notes(messages: Sequence[Message]) -> list[Kept]:
    return [Kept(message.id, f"{message.speaker}: {message.text}", message.at) for message in messages]


def facts_of(notes: Notes) -> list[Kept]:
    return [
        Kept(label, part.text, NOW - timedelta(days=30))
        for label, text in notes.facts.items()
        for part in split_statements(text)
    ]


def shaped(shape: str, conversation: Conversation, notes: Notes) -> list[Kept]:
    messages = conversation.messages
    match shape:
        case "talk":
            return as_talk(messages)
        case "bursts":
            return as_talk(as_bursts(messages))
        case "notes":
            return as_notes(messages)
    thirds = [[message for message in messages if message.session % 3 == third] for third in range(3)]
    return as_talk(thirds[0]) + as_talk(as_bursts(thirds[1])) + as_notes(thirds[2]) + facts_of(notes)


SHAPES = ("talk", "bursts", "notes", "mixed")


def _entry(memory: Any, encoded: Encoded) -> Entry:
    digest = digest_of(memory, encoded)
    return Entry(digest.head, digest.terms, digest.word_bits, encoded.vector.tobytes())
