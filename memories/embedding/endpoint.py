"""Asks an OpenAI-compatible endpoint for embeddings."""

import os
from collections.abc import Iterator, Sequence

import httpx
import numpy as np

from memories.embedding.embedder import Embedding, unit
from memories.embedding.files import ModelUnavailable

TIMEOUT_SECONDS = 60


class EndpointEmbedder:
    """Named by its base URL and model: `https://host/v1#model`. The key comes from ENGRAM_EMBEDDING_API_KEY."""

    texts_at_once = 64

    def __init__(self, name: str) -> None:
        base_url, _, self._model = name.partition("#")
        if not self._model:
            raise ModelUnavailable(f"Name the endpoint's model after its URL, as in {base_url}#MODEL.")
        key = os.environ.get("ENGRAM_EMBEDDING_API_KEY")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._client = httpx.Client(base_url=base_url, headers=headers, timeout=TIMEOUT_SECONDS)

    def embed_query(self, query: str) -> Embedding:
        return self._request([query])[0]

    def embed_texts(self, texts: Sequence[str]) -> Iterator[Embedding]:
        return iter(self._request(texts))

    def _request(self, texts: Sequence[str]) -> list[Embedding]:
        try:
            reply = self._client.post("embeddings", json={"model": self._model, "input": list(texts)})
            by_index = {item["index"]: item["embedding"] for item in reply.raise_for_status().json()["data"]}
            vectors = np.array([by_index[index] for index in range(len(texts))], dtype=np.float32)
        except (httpx.HTTPError, KeyError, TypeError, ValueError) as error:
            raise ModelUnavailable(
                f"The embedding endpoint gave no vectors for {self._model} ({type(error).__name__}: {error}). "
                "Check its URL, the model's name and ENGRAM_EMBEDDING_API_KEY."
            ) from error
        return [Embedding(unit(vector), vectors[:0], []) for vector in vectors]
