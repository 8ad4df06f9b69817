"""A file as the formats see it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from io import TextIOWrapper
from typing import IO

from memories.artifacts.readers.document import Unreadable

HEAD_BYTES = 2**17
# The most characters of one conversation, line or row.
MAX_RECORD = 64_000_000

_JSON_START = re.compile(r'\s*+(?:[\[{]|[^\n]*+\n\{")')
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]|\\.)*+)(?:"(\s*+:)?)?|\n?\{|\}')
_LIST_OF_OBJECTS = re.compile(r"\s*+(?=\[\s*+[{\]])")
_WRAPPERS = ("results", "memories", "conversations")


class Refused(Unreadable):
    """Nothing of the upload is imported. Plain `Unreadable` ends one file, and what came before it stays."""


@dataclass
class File:
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    modified: datetime | None = None
    # "dmy" or "mdy", if the owner said how to read 01/02/2024.
    date_order: str = ""

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Bytes that are no text arrive as lone surrogates, to be repaired with those that JSON can spell."""
        with self.open() as stream:
            encoding = json.detect_encoding(self._first_bytes)
            errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
            text = TextIOWrapper(stream, encoding, errors, newline)
            try:
                yield text
            finally:
                text.detach()

    def whole_text(self, most: int) -> str:
        with self.text() as stream:
            text = stream.read(most + 1)
        if len(text) > most:
            raise Unreadable(f"This holds more than {most:,} characters. Split it into several files.")
        return text

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """How the text starts. Nothing, if it is binary."""
        text = self._first_bytes.decode(json.detect_encoding(self._first_bytes), "replace")
        is_binary = text.count("\0") > 8 and text.count("\0") * 500 > len(text)
        return "" if is_binary else text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_named_markdown(self) -> bool:
        """Markdown can be plain prose, or quote any other format. Only there does a name decide."""
        return self.name.lower().endswith((".md", ".markdown", ".mdx"))

    @cached_property
    def list_at(self) -> int:
        """Where the records start in JSON like {"results": [...]}, else 0."""
        if not self.head.lstrip().startswith("{"):
            return 0
        for key in _outer_keys(self.head.partition("\n{")[0]):
            if key[1] in _WRAPPERS and (gap := _LIST_OF_OBJECTS.match(self.head, key.end())):
                return gap.end()
        return 0

    @cached_property
    def keys(self) -> set[str]:
        """The field names of its first JSON records, however long or damaged those are."""
        return {key[1] for key in _outer_keys(self.head[self.list_at :])} if _JSON_START.match(self.head) else set()


def _outer_keys(text: str) -> Iterator[re.Match[str]]:
    depth, is_list = 0, text.lstrip().startswith("[")
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "\n{" and not is_list:
            depth = 1
        elif token[1] is None:
            depth += -1 if token[0] == "}" else 1
        elif token[2] and depth == 1:
            yield token
