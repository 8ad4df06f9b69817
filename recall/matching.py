"""How well each memory of a pool matches each term and word of a question, and the question as a whole."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memories.embedding.embedder import Floats
from memories.embedding.encoder import closest_words
from memories.index.digest import ASKED, SPEAKER
from memories.language.terms import find_terms
from recall.pool import Census, Flags, Pool
from recall.question import Question

BM25_SATURATION = 1.2
BM25_LENGTH_EFFECT = 0.5
CHANCE_KEYWORD_SCORE = 0.25  # one word of a paraphrase is in some unrelated note
SAME_MEANING = 1.5  # on the scale where a question and its answer are 1
MAX_WORDS = 16  # of a longer query, late interaction compares the rarest


class Match:
    """Matrices have a row for each term or word of the question, and a column for each memory."""

    def __init__(self, question: Question, pool: Pool, census: Census | None = None) -> None:
        """Without a census, the pool holds every readable memory."""
        self.question, self.pool = question, pool
        asked, places = np.divmod(np.flatnonzero(question.keys[:, np.newaxis] == pool.term_keys), len(pool.term_keys))
        self.is_asked_for = np.zeros(len(pool.terms), bool)  # for each of the pool's terms
        self.is_asked_for[places] = True
        self.counts: Floats = np.zeros((len(question.keys), len(pool)), np.float32)
        self._roles = np.zeros(self.counts.shape, np.uint8)
        self.counts[asked, pool.term_rows[places]] = pool.terms["count"][places]
        self._roles[asked, pool.term_rows[places]] = pool.terms["role"][places]
        self.holds: Flags = self.counts > 0
        self.spoken_by: Flags = self._roles & SPEAKER > 0
        self.census = census or Census(len(pool), (self.holds | self.spoken_by).sum(axis=1).astype(float))
        self.rarity: Floats = inverse_frequency(self.census.memories, self.census.holders).astype(np.float32)

    @cached_property
    def similarity(self) -> Floats:
        # Row by row, unlike a matrix product, so that a memory's similarity never depends on the pool around it.
        return self.question.encoder.vector_scale(np.vecdot(self.pool.vectors, self.question.encoded.vector))

    @cached_property
    def bm25(self) -> Floats:
        lengths = self.pool.heads["length"].astype(np.float32)
        damping = BM25_SATURATION * (1 - BM25_LENGTH_EFFECT + BM25_LENGTH_EFFECT * lengths / lengths.mean())
        scores: Floats = self.counts * (BM25_SATURATION + 1) / (self.counts + damping)
        return scores

    @cached_property
    def keyword(self) -> Floats:
        """For each memory: about 1 if it holds every term."""
        return self.term_weights @ self.bm25

    @cached_property
    def keyword_beyond_chance(self) -> Floats:
        return (self.keyword - np.float32(CHANCE_KEYWORD_SCORE)).clip(0)

    @property
    def in_question(self) -> Flags:
        return self._roles & ASKED > 0

    @cached_property
    def holds_identifier(self) -> Flags:
        """For each memory, whether it holds one of the question's codes or identifiers, whole."""
        return _any(self.holds[self.question.identifiers], axis=0)

    @cached_property
    def names_speaker(self) -> Flags:
        """For each term."""
        return _any(self.spoken_by, axis=1)

    @cached_property
    def by_subject(self) -> Flags:
        """For each memory, whether it was spoken by the one that the question is about: the first that it names."""
        named = self.spoken_by[self.names_speaker]
        return _any(named if self.question.joins_names else named[:1], axis=0)

    @cached_property
    def term_weights(self) -> Floats:
        return shares(self.rarity)

    @cached_property
    def topic_weights(self) -> Floats:
        """As `term_weights`, for messages: people do not say their own names, so a speaker's is left out."""
        return shares(shares(self.rarity, without=self.names_speaker) * (self.census.holders > 0))

    @cached_property
    def closeness(self) -> Floats:
        """For each word of the question, how near the nearest word of each memory is in meaning."""
        encoder, bits = self.question.encoder, self.question.encoded.word_bits
        if not encoder.has_words:
            return np.zeros((len(self._words[0]), len(self.pool)), np.float32)
        return encoder.word_scale(closest_words(bits[self._words[0]], self.pool.word_bits, self.pool.word_starts))

    @cached_property
    def kinship(self) -> Floats:
        """As `closeness`, but a word of the same meaning counts as much as the word itself."""
        return np.minimum(self.closeness, SAME_MEANING)

    @cached_property
    def word_weights(self) -> Floats:
        return shares(self._words[1])

    @cached_property
    def topic_word_weights(self) -> Floats:
        return shares(self._words[1], without=self._words[2])

    @cached_property
    def _words(self) -> tuple[NDArray[np.intp], Floats, Flags]:
        """The question's rarest words: their places, their rarity, and whether each names a speaker."""
        place_of = {term: place for place, term in enumerate(self.question.terms)}
        terms = [place_of.get("".join(find_terms(word)[:1]), -1) for word in self.question.encoded.words]
        rarity = np.append(self.rarity, self.rarity.mean())[terms]
        rarest = np.argsort(-rarity, kind="stable")[:MAX_WORDS]
        return rarest, rarity[rarest], np.append(self.names_speaker, False)[terms][rarest]


def inverse_frequency(memories: float, holders: NDArray[np.float64]) -> NDArray[np.float64]:
    # The ten imagined memories keep a term that all of a tiny store holds from counting for nothing.
    odds: NDArray[np.float64] = (np.maximum(memories - holders, 0) + 10) / (np.maximum(holders, 1) + 0.5)
    return np.log1p(odds)


def shares(weights: Floats, without: Flags | None = None) -> Floats:
    if without is not None and (others := weights * ~without).any():
        weights = others
    return weights / np.float32(max(weights.sum(), 1e-9))


def _any(flags: Flags, axis: int) -> Flags:
    return np.asarray(flags.any(axis=axis))
