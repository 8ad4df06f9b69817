"""Bytes on their way, a block at a time."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any

BLOCK = 2**20


class Damaged(Exception):
    """These are not the bytes that were written."""


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(BLOCK):
        yield block


def stream_of(blocks: Iterable[bytes]) -> IO[bytes]:
    """A file that can be read once. A read gives as many bytes as it asks for, unless the end has come."""
    return io.BufferedReader(_Blocks(iter(blocks)))


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(filter(None, self._blocks), b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
