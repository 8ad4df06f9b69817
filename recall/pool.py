"""The readable memories that one query is ranked over, as arrays with a row for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memories.embedding.embedder import Floats
from memories.embedding.encoder import WORD_BYTES
from memories.index.digest import HEAD, TERM

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# What the query adds to each memory's digest.
FOUND = np.dtype(
    [
        ("serial", "i8"),
        ("original", "i8"),  # what a hand-off's copy was made from; else the serial again
        ("standing", "f4"),  # the factor on its score for where it is and how much it is used
        ("is_linked", "?"),  # disputed, or promoted to home
    ]
)


@dataclass(frozen=True)
class Census:
    """How many readable memories there are, and how many of them hold each of the query's terms."""

    memories: float
    holders: NDArray[np.float64]


class Pool:
    def __init__(
        self, found: bytes, heads: bytes = b"", terms: bytes = b"", word_bits: bytes = b"", vectors: bytes = b""
    ) -> None:
        self._packed = (found, heads, terms, word_bits, vectors)
        self.found = np.frombuffer(found, FOUND)
        self.heads = np.frombuffer(heads, HEAD)
        self.terms = np.frombuffer(terms, TERM)
        self.word_bits = np.ascontiguousarray(np.frombuffer(word_bits, np.uint64).reshape(-1, WORD_BYTES // 8).T)

    def __len__(self) -> int:
        return len(self.found)

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(*(ours + theirs for ours, theirs in zip(self._packed, other._packed, strict=True)))

    @cached_property
    def vectors(self) -> Floats:
        return np.frombuffer(self._packed[-1], np.float32).reshape(len(self), -1)

    @cached_property
    def is_message(self) -> Flags:
        return self.heads["thread"].astype(bool)

    @cached_property
    def term_keys(self) -> NDArray[np.uint32]:
        return np.ascontiguousarray(self.terms["key"])

    @cached_property
    def term_rows(self) -> Indices:
        """For each of `terms`, the memory that holds it."""
        return np.repeat(np.arange(len(self)), self.heads["terms"])

    @cached_property
    def term_numbers(self) -> Indices:
        """For each of `terms`, a small number that equal terms share. As `np.unique` would, at a third of the cost."""
        by_key = np.sort(self.term_keys.astype(np.uint64) << 32 | np.arange(len(self.terms), dtype=np.uint64))
        numbers = np.zeros(len(by_key), np.intp)
        numbers[by_key[1:] & 0xFFFFFFFF] = np.cumsum(by_key[1:] >> 32 != by_key[:-1] >> 32)
        return numbers

    @cached_property
    def word_starts(self) -> Indices:
        counts = self.heads["words"].astype(np.intp)
        return np.cumsum(counts) - counts

    @cached_property
    def age_rank(self) -> Indices:
        """0 for the memory that was stated first."""
        rank = np.empty(len(self), np.intp)
        rank[np.lexsort((self.found["serial"], self.heads["stated"]))] = np.arange(len(self))
        return rank
