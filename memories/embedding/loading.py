"""Opens an embedding model by its name, once in a process."""

from functools import lru_cache
from pathlib import Path

from memories.embedding.embedder import Embedder
from memories.embedding.encoder import Encoder
from memories.embedding.files import fetch_model, is_endpoint


@lru_cache(maxsize=2)  # the active model, and the one that a reindex is changing to
def load_encoder(name: str, cache: Path) -> Encoder:
    return Encoder(open_embedder(name, cache))


def open_embedder(name: str, cache: Path) -> Embedder:
    # Imported here, so that a process pays only for the kind that it uses.
    if is_endpoint(name):
        from memories.embedding.endpoint import EndpointEmbedder

        return EndpointEmbedder(name)
    from memories.embedding.local import LocalEmbedder

    return LocalEmbedder(fetch_model(name, cache))
