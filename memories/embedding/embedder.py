"""What every embedder offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Embedding:
    vector: Floats  # of the whole text, with length 1
    tokens: Floats  # one row for each token; none where the model does not reveal them
    words: list[str]  # for each of those rows, the word that the token is part of


class Embedder(Protocol):
    texts_at_once: int

    def embed_query(self, query: str) -> Embedding: ...

    def embed_texts(self, texts: Sequence[str]) -> Iterator[Embedding]: ...


def unit(vector: Floats) -> Floats:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-12))
