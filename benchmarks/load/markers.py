"""Every memory ends in a word that names its owner, so that any reply shows whose memories it holds."""

import re
import threading
import time
from collections import deque
from dataclasses import dataclass

MOST_USERS = 10_000
PRIVATE = " privately"
# Letters, since digits would make it a name, and one that links all of a user's memories.
_TO_LETTERS, _TO_DIGITS = str.maketrans("0123456789", "bcdfghjkmn"), bytes.maketrans(b"bcdfghjkmn", b"0123456789")
_MARKER = re.compile(rf"zq([b-n]{{4}})x({PRIVATE})?".encode())


def marker(user: int) -> str:
    return f"zq{user:04}x".translate(_TO_LETTERS)


def marked_in(reply: bytes) -> set[tuple[int, bool]]:
    """The owners of its memories, each with whether the memory is a private one."""
    return {(int(letters.translate(_TO_DIGITS)), bool(private)) for letters, private in set(_MARKER.findall(reply))}


@dataclass(frozen=True)
class Grant:
    owner: int
    reader: int
    id: str


class Ledger:
    """Who may read whom. A grant counts from before it is asked for until its revoke has been answered."""

    def __init__(self) -> None:
        self.standing: deque[Grant] = deque()
        self._until: dict[tuple[int, int], float] = {}
        self._lock = threading.Lock()

    def open(self, owner: int, reader: int) -> bool:
        """False if this reader has a grant of this owner's already."""
        with self._lock:
            is_new = self._until.get((owner, reader)) != float("inf")
            self._until[owner, reader] = float("inf")
            return is_new

    def close(self, owner: int, reader: int) -> None:
        self._until[owner, reader] = time.monotonic()

    def leaks(self, reader: int, marked: set[tuple[int, bool]], asked_at: float) -> list[int]:
        """The owners whose memories should not be in the reply to a request sent at that time."""
        return [
            owner
            for owner, private in marked
            if owner != reader and (private or self._until.get((owner, reader), float("-inf")) < asked_at)
        ]
