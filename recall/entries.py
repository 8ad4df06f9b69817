"""The index entries that this process read last, so that a search reads only those that are new to it.

Postgres says on every search which memories are readable and which version of each row it sees. Nothing is found here
but by that answer, so an entry that was erased, changed or is no longer lent is simply never asked for again.
"""

from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from django.conf import settings

from accounts.sql import fetch
from memories.index.literals import bigints, halfvecs

# A memory's serial, the transaction that wrote its row, and the index's version.
Stamp = tuple[int, int, int]


class Entry(NamedTuple):
    head: bytes
    terms: bytes
    word_bits: bytes
    vector: bytes


_kept: OrderedDict[Stamp, Entry] = OrderedDict()


def entries_of(stamps: Sequence[Stamp]) -> list[Entry | None]:
    """In the same order. None for a memory that was erased a moment ago."""
    entries = list(map(_kept.get, stamps))
    if None not in entries:
        return entries
    read = _read([stamp for stamp, entry in zip(stamps, entries, strict=True) if entry is None])
    _kept.update(read)
    with suppress(KeyError):  # Another thread took the last.
        for _ in range(len(_kept) - settings.ENGRAM_ENTRIES_IN_MEMORY):
            _kept.popitem(last=False)
    return [entry or read.get(stamp) for stamp, entry in zip(stamps, entries, strict=True)]


def _read(stamps: Sequence[Stamp]) -> dict[Stamp, Entry]:
    by_serial = {stamp[0]: stamp for stamp in stamps}
    rows = fetch(
        """SELECT memory_id, head, terms, word_bits, halfvec_send(embedding) FROM memories_entry
           WHERE memory_id = ANY(%s::bigint[]) AND version = %s""",
        [bigints(list(by_serial)), stamps[0][2]],
    )
    vectors = halfvecs([row[4] for row in rows]).astype(np.float32)
    return {
        by_serial[row[0]]: Entry._make([*row[1:4], vector.tobytes()]) for row, vector in zip(rows, vectors, strict=True)
    }
