"""Mem0 as a library, with hybrid search over embedded Qdrant and no language model. Runs in Mem0's environment."""

from collections.abc import Sequence
from pathlib import Path

from fastembed import SparseTextEmbedding
from mem0 import Memory
from spacy import load as load_language

from benchmarks.datasets import Message
from benchmarks.peers.system import DEPTH, EMBEDDER, RERANKER, spoken

RERANKED = 60


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stores: dict[str, Memory] = {}
        self._message_of: dict[str, str] = {}
        self._rerank = False
        # Mem0 falls back to vectors alone, with only a warning, if spaCy's model or the BM25 encoder is missing.
        # Loading both here makes that an error. The encoder's only data is a stop list, and spaCy's serves.
        stop_words = load_language("en_core_web_sm").Defaults.stop_words
        self._bm25 = SparseTextEmbedding("Qdrant/bm25", specific_model_path=str(folder), stopwords=stop_words)

    def add_user(self, user: str) -> None:
        # A store for each user, because embedded Qdrant's search time grows with all that a store holds.
        qdrant = {"path": str(self._folder / user), "embedding_model_dims": 384, "on_disk": True}
        store = Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "embedder": {"provider": "huggingface", "config": {"model": EMBEDDER}},
                "reranker": {"provider": "sentence_transformer", "config": {"model": RERANKER}},
                "llm": {"provider": "openai", "config": {"api_key": "never-called"}},
                "history_db_path": str(self._folder / f"{user}.db"),
            }
        )
        store.vector_store._bm25_encoder = self._bm25
        self._stores[user] = store

    def use_reranker(self, user: str, enabled: bool) -> None:
        self._rerank = enabled

    def load(self, user: str, messages: Sequence[Message]) -> None:
        turns = [{"role": "user", "content": spoken(message)} for message in messages]
        added = self._stores[user].add(turns, user_id=user, infer=False)["results"]
        self._message_of |= {memory["id"]: message.id for memory, message in zip(added, messages, strict=True)}

    def write(self, user: str, note: str) -> None:
        [memory] = self._stores[user].add(note, user_id=user, infer=False)["results"]
        self._message_of[memory["id"]] = ""

    def search(self, user: str, query: str) -> list[str]:
        depth = RERANKED if self._rerank else DEPTH
        found = self._stores[user].search(query, filters={"user_id": user}, top_k=depth, rerank=self._rerank)
        return [self._message_of[memory["id"]] for memory in found["results"]]
