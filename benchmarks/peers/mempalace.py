"""MemPalace as a library over Chroma, with a palace for each user. Runs in MemPalace's environment."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chromadb.utils.embedding_functions.onnx_mini_lm_l6_v2 import ONNXMiniLM_L6_V2
from huggingface_hub import hf_hub_download
from mempalace.palace import get_collection
from mempalace.searcher import search_memories

from benchmarks.datasets import Message
from benchmarks.peers.system import DEPTH, spoken

ONNX_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = (
    "onnx/model.onnx",
    "config.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
    "tokenizer.json",
    "vocab.txt",
)


class Library:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._drawers: dict[str, Any] = {}
        # Chroma's default model, from the same hub as the other systems' models.
        ONNXMiniLM_L6_V2.DOWNLOAD_PATH = folder
        (folder / "onnx").mkdir()
        for name in MODEL_FILES:
            (folder / "onnx" / Path(name).name).symlink_to(hf_hub_download(ONNX_EMBEDDER, name))

    def add_user(self, user: str) -> None:
        self._drawers[user] = get_collection(str(self._folder / user))

    def use_reranker(self, user: str, enabled: bool) -> None:
        """Its only reranker is a language model."""

    def load(self, user: str, messages: Sequence[Message]) -> None:
        self._file(user, {message.id: spoken(message) for message in messages})

    def write(self, user: str, note: str) -> None:
        self._file(user, {secrets.token_hex(8): note})

    def search(self, user: str, query: str) -> list[str]:
        found = search_memories(query, str(self._folder / user), n_results=DEPTH, candidate_strategy="union")
        return [hit["source_file"] for hit in found["results"]]

    def _file(self, user: str, texts: dict[str, str]) -> None:
        places = [{"wing": user, "room": "general", "source_file": key, "chunk_index": 0} for key in texts]
        self._drawers[user].upsert(ids=list(texts), documents=list(texts.values()), metadatas=places)
