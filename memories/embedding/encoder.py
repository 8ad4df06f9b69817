"""Puts any embedder's output in the form and on the scale that the index and the ranker expect."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memories.embedding.embedder import Embedder, Embedding, Floats
from memories.embedding.probes import FOREIGN_STRANGERS, PARAPHRASES
from memories.language.terms import is_filler

# A word is kept as the signs of this many of its vector's numbers. More did not rank better.
WORD_BITS = 256
WORD_BYTES = WORD_BITS // 8

# A model runs without the interpreter's lock, so a request can do its database work meanwhile.
_BESIDE = ThreadPoolExecutor(16, thread_name_prefix="embedding")
BULK_THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True, slots=True)
class Encoded:
    vector: Floats
    words: list[str]  # without stop words and repeats
    word_bits: NDArray[np.uint64]  # one row for each


class Encodings:
    """Texts that are being encoded. Asking for one waits for it."""

    def __init__(self, started: dict[str, Future[dict[str, Encoded]]]) -> None:
        self._started = started

    def __getitem__(self, text: str) -> Encoded:
        return self._started[text].result()[text]

    def cancel(self, *, sparing: Iterable[str] = ()) -> None:
        for future in set(self._started.values()) - {self._started[text] for text in sparing}:
            future.cancel()


@dataclass(frozen=True, slots=True)
class Scale:
    """A model's usual similarity between unrelated texts, and between a question and its answer."""

    unrelated: float
    related: float

    def __call__(self, similarity: Floats) -> Floats:
        return (similarity - np.float32(self.unrelated)) / np.float32(max(self.related - self.unrelated, 0.01))

    @classmethod
    def of(cls, pairs: Floats) -> "Scale":
        return cls(float(pairs[~np.eye(len(pairs), dtype=bool)].mean()), float(pairs.diagonal().mean()))


class Encoder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        questions = [embedder.embed_query(question) for question, _ in PARAPHRASES]
        answers = list(embedder.embed_texts([answer for _, answer in PARAPHRASES]))
        self.dimensions = len(answers[0].vector)
        self.has_words = bool(answers[0].words)
        # Some models point all their vectors one way, and signs tell them apart only around that centre.
        self._centre = np.vstack([each.tokens for each in answers]).mean(axis=0) if self.has_words else 0
        self.vector_scale = Scale.of(_vectors(questions) @ _vectors(answers).T)
        self.word_scale = self._word_scale(questions, answers) if self.has_words else Scale(0, 1)
        strangers = _vectors(embedder.embed_texts([text for pair in FOREIGN_STRANGERS for text in pair]))
        self.foreign_likeness = float(self.vector_scale((strangers[::2] * strangers[1::2]).sum(axis=1)).mean())

    def start_query(self, query: str) -> Future[Encoded]:
        return _BESIDE.submit(lambda: self._encoded(self._embedder.embed_query(query)))

    def start_texts(self, texts: Iterable[str]) -> "Encodings":
        distinct, size = list(dict.fromkeys(texts)), self._embedder.texts_at_once
        batches = [distinct[start : start + size] for start in range(0, len(distinct), size)]
        # A long job has threads of its own, so that nobody queues behind it.
        threads = _BESIDE if len(batches) <= BULK_THREADS else ThreadPoolExecutor(BULK_THREADS)
        started = [threads.submit(self._encode_batch, batch) for batch in batches]
        if threads is not _BESIDE:
            threads.shutdown(wait=False)
        return Encodings({text: future for batch, future in zip(batches, started, strict=True) for text in batch})

    def _encode_batch(self, texts: Sequence[str]) -> dict[str, Encoded]:
        return dict(zip(texts, map(self._encoded, self._embedder.embed_texts(texts)), strict=True))

    def _encoded(self, embedding: Embedding) -> Encoded:
        places: dict[str, list[int]] = {}
        for place, word in enumerate(embedding.words):
            if not is_filler(word):
                places.setdefault(word, []).append(place)
        # A text with no other words is one nameless word, so that every memory has at least one.
        places = places or {"": list(range(len(embedding.words)))}
        members = np.zeros((len(places), len(embedding.words)), np.float32)
        for row, tokens in enumerate(places.values()):
            members[row, tokens] = 1
        signs = np.zeros((len(places), WORD_BITS), bool)
        signs[:, : self.dimensions] = members @ (embedding.tokens - self._centre)[:, :WORD_BITS] > 0
        return Encoded(embedding.vector, list(places), np.packbits(signs, axis=1).view(np.uint64))

    def _word_scale(self, questions: list[Embedding], answers: list[Embedding]) -> Scale:
        told = [self._encoded(answer).word_bits for answer in answers]
        starts = np.cumsum([0] + [len(bits) for bits in told[:-1]])
        closeness = (closest_words(self._encoded(each).word_bits, np.vstack(told).T, starts) for each in questions)
        return Scale.of(np.array([each.mean(axis=0) for each in closeness]))


def closest_words(asked: NDArray[np.uint64], told: NDArray[np.uint64], starts: NDArray[np.intp]) -> Floats:
    """Late interaction: the best share of equal bits, for each asked word and each text.

    `told` has a column for each word, and its texts begin at `starts`.
    """
    distances = np.zeros((len(asked), told.shape[1]), np.uint8)
    for asked_part, told_part in zip(asked.T, told, strict=True):
        distances += np.bitwise_count(asked_part[:, np.newaxis] ^ told_part)
    return np.asarray(1 - np.minimum.reduceat(distances, starts, axis=1) / np.float32(WORD_BITS), np.float32)


def _vectors(embeddings: Iterable[Embedding]) -> Floats:
    return np.array([each.vector for each in embeddings])
