"""The records of a JSON list or of JSON Lines, one at a time.

The standard decoder is used because it takes lone surrogates and NUL, which can then be repaired.
"""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from memories.artifacts.readers.document import Unreadable
from porting.formats.file import MAX_RECORD, File
from porting.formats.skipping import Row, Skip

_DECODER = json.JSONDecoder(strict=False)
_CHUNK = 2**20
_GAP = re.compile(r"[\s,]*+")
_SPREAD_OVER_LINES = re.compile(r"\s*+(?:\[|\{[ \t]*+\n)")
# An error this close to the end of what has been read may be a word or an escape that goes on.
_LONGEST_TOKEN = 16


def json_rows(file: File) -> Iterator[Row]:
    with file.text() as text:
        text.read(file.list_at)
        is_stream = file.list_at or _SPREAD_OVER_LINES.match(file.head)
        yield from _values(_Stream(text), is_wrapped=bool(file.list_at)) if is_stream else _lines(text)


def _lines(text: IO[str]) -> Iterator[Row]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), start=1):
        if line := line.strip().removeprefix("\ufeff").removesuffix(","):
            try:
                yield f"line {number}", _DECODER.decode(line)
            except (ValueError, RecursionError):
                yield f"line {number}", Skip("The line is cut short, or is not JSON.")


def _values(stream: "_Stream", *, is_wrapped: bool) -> Iterator[Row]:
    in_list, numbers = False, count(1)
    while next_character := stream.peek():
        if next_character == ("]" if in_list else "["):
            stream.at += 1
            in_list = not in_list
            if is_wrapped and not in_list:
                return
        else:
            where = f"record {next(numbers)}"
            yield where, stream.value(where)
    if in_list:
        raise Unreadable(f"The file is cut short after record {next(numbers) - 1}. Download it again.")


class _Stream:
    def __init__(self, text: IO[str]) -> None:
        self.text, self.held, self.at = text, "", 0

    def peek(self) -> str:
        while True:
            self.at = _GAP.match(self.held, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.held) or not self._read_on():
                return self.held[self.at : self.at + 1]

    def value(self, where: str) -> Any:
        while True:
            try:
                value, self.at = _DECODER.raw_decode(self.held, self.at)
            except json.JSONDecodeError as error:
                if error.pos < len(self.held) - _LONGEST_TOKEN and not error.msg.startswith("Unterminated"):
                    raise Unreadable(f"The JSON is damaged in {where}: {error.msg.removesuffix(' at')}.") from None
                if len(self.held) - self.at > MAX_RECORD:
                    raise Unreadable(f"The JSON has more than {MAX_RECORD:,} characters in {where}.") from None
                if not self._read_on():
                    raise Unreadable(f"The file is cut short or damaged in {where}. Download it again.") from None
            except (ValueError, RecursionError):
                raise Unreadable(f"The JSON nests too deeply, or has an endless number, in {where}.") from None
            else:
                return value

    def _read_on(self) -> bool:
        # Doubling what is held keeps the decoder's attempts at a long record linear.
        more = self.text.read(max(_CHUNK, len(self.held) - self.at))
        self.held, self.at = self.held[self.at :] + more, 0
        return bool(more)
