"""Bytes that are made from one moment of the database as they are sent."""

import io
import time
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any

from django.db import connection, transaction

from accounts.sql import fetch
from accounts.tenancy import tenant

# A reader that stalls for this long loses its download, so that it cannot hold a snapshot open.
_PATIENCE = "10min"
_SIGN_OF_LIFE_SECONDS = 30


def streamed(organization_id: int, make: Callable[[], Iterator[bytes]]) -> IO[bytes]:
    """Nothing runs before the first read, which comes after the request's own transaction."""
    return io.BufferedReader(_Stream(_in_snapshot(organization_id, make)))


def _in_snapshot(organization_id: int, make: Callable[[], Iterator[bytes]]) -> Generator[bytes]:
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                # Each cursor here is read to its end, so it is planned for all its rows and not for the first.
                cursor.execute("SET LOCAL cursor_tuple_fraction = 1")
                cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{_PATIENCE}'")
        with tenant(organization_id):
            yield from _kept_alive(make())


def _kept_alive(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Sending a large file takes no query, and must not pass for a stall."""
    last = time.monotonic()
    for piece in pieces:
        yield piece
        if time.monotonic() - last > _SIGN_OF_LIFE_SECONDS:
            fetch("SELECT 1")
            last = time.monotonic()


class _Stream(io.RawIOBase):
    def __init__(self, pieces: Generator[bytes]) -> None:
        self._pieces, self._rest = pieces, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._rest.readinto(buffer)) and (piece := next(self._pieces, None)) is not None:
            self._rest = io.BytesIO(piece)
        return size

    def close(self) -> None:
        self._pieces.close()
        super().close()
