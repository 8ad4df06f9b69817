"""The numbers that stand for terms. The index holds no words."""

from collections.abc import Iterable
from uuid import UUID
from zlib import crc32


def term_key(term: str) -> int:
    return crc32(term.encode())


def day_key(day: int) -> int:
    """Days are posted like terms. No real term holds a space."""
    return term_key(f"day {day}")


# Every memory holds this term, so its postings tell how many there are.
EVERY_MEMORY = term_key("every memory")


def posting_keys(version: int, owner: UUID, term_keys: Iterable[int]) -> list[int]:
    """Each owner has lists of their own, so that nobody's search wades through a stranger's postings."""
    prefix = (crc32(owner.bytes, version) - 2**31) << 32
    return [prefix | key for key in term_keys]
