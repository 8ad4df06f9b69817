"""Runs an ONNX sentence-embedding model in this process."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from memories.embedding.embedder import Embedding, unit
from memories.embedding.files import POOLING, PROMPTS, TOKENIZER, ModelUnavailable, weights_in
from memories.language.terms import is_spaced_word

MAX_TOKENS = 512
WORD_STARTS = ("▁", "Ġ")  # SentencePiece and byte-level BPE mark a word's first token
WORD_CONTINUES = "##"  # WordPiece marks the others


class LocalEmbedder:
    # An 8-bit model scales by its whole batch, so a vector would depend on the texts beside it.
    texts_at_once = 1

    def __init__(self, folder: Path) -> None:
        try:
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = _open_session(weights_in(folder))
        except Exception as error:  # neither library has a common base class for its errors
            raise ModelUnavailable(f"The model in {folder} is damaged ({error}). Replace or delete it.") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._special = {id for id, token in self._tokenizer.added_tokens.items() if token.special}
        self._marks_starts = self._tokenizer.tokenize("a b", add_special_tokens=False)[-1].startswith(WORD_STARTS)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [self._session.get_outputs()[0].name]
        self._pools_first_token = _read_json(folder / POOLING).get("pooling_mode_cls_token", False)
        prompts = _read_json(folder / PROMPTS).get("prompts") or {}
        self._query_prompt = prompts.get("query", "")
        self._text_prompt = prompts.get("document") or prompts.get("passage", "")

    def embed_query(self, query: str) -> Embedding:
        return self._embed(self._query_prompt + query)

    def embed_texts(self, texts: Sequence[str]) -> Iterator[Embedding]:
        return (self._embed(self._text_prompt + text) for text in texts)

    def _embed(self, text: str) -> Embedding:
        ids = self._tokenizer.encode(text, encode_special_tokens=True).ids
        row = np.array([ids], dtype=np.int64)
        feed = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states = self._session.run(self._outputs, {name: feed[name] for name in self._inputs})[0][0]
        if states.ndim == 1:  # the model pools for itself
            return Embedding(unit(states), states[np.newaxis][:0], [])
        plain = [place for place, id in enumerate(ids) if id not in self._special]
        pieces = self._tokenizer.decode_tokens([ids[place] for place in plain])
        pooled = states[0] if self._pools_first_token else states.mean(axis=0)
        return Embedding(unit(pooled), states[plain], words_of(pieces, self._marks_starts))


def words_of(pieces: list[str], marks_starts: bool) -> list[str]:
    """For each token, the word that it is part of."""
    words: list[list[str]] = []
    for piece in pieces:
        bare = piece.removeprefix(WORD_CONTINUES).lstrip("".join(WORD_STARTS))
        if words and _continues(words[-1][-1], piece, marks_starts):
            words[-1].append(bare)
        else:
            words.append([bare])
    return [whole for word in words for whole in ["".join(word)] * len(word)]


def _continues(previous: str, piece: str, marks_starts: bool) -> bool:
    if not marks_starts:
        return piece.startswith(WORD_CONTINUES)
    # These tokenizers mark only spaces, which neither punctuation nor Chinese has.
    return not piece.startswith(WORD_STARTS) and is_spaced_word(previous[-1:] + piece[:1])


def _open_session(weights: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Each run stays on its caller's thread: a pool would spin between requests and starve Postgres.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
