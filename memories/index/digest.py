"""A memory as the ranker sees it: packed bytes, which numpy reads for thousands of memories at once."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from memories.index.keys import term_key
from memories.language.terms import find_terms

if TYPE_CHECKING:
    from memories.embedding.encoder import Encoded
    from memories.models import Memory

SECONDS_A_DAY = 86_400
LOTS = 2**31

# What a term is to its memory.
NAME = 1  # part of an entity's name
SUBJECT = 2  # the first term of a note
ASKED = 4  # in a question
SPEAKER = 8  # part of the speaker's name
# These speakers are roles. A query about "the user" or "the system" does not name them.
_ROLES = {"user", "assistant", "system", "human", "agent", "tool", "ai", "bot", "model", "me"}

_STYLES = {
    "first_person": re.compile(r"\b(?:i|my|me|we|our)\b", re.IGNORECASE),
    "numbers": re.compile(r"\d+|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice)\b", re.IGNORECASE),
    "questions": re.compile(r"[?？]+"),
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")

TERM = np.dtype([("key", "<u4"), ("count", "u1"), ("role", "u1")])
HEAD = np.dtype(
    [
        ("thread", "<u8"),  # 0 for a note
        ("stated", "<f8"),  # in days since 1970, as are the next two
        ("period_start", "<f4"),  # of the shortest period that the text mentions; both 0 if there is none
        ("period_end", "<f4"),
        ("position", "<u4"),
        ("speaker", "<u4"),
        ("lot", "<u4"),
        ("terms", "<u4"),
        ("words", "<u4"),
        ("length", "<u4"),
        ("names", "u1"),
        *((style, "u1") for style in _STYLES),
    ]
)


@dataclass(frozen=True, slots=True)
class Digest:
    head: bytes
    terms: bytes
    word_bits: bytes


def digest_of(memory: "Memory", encoded: "Encoded") -> Digest:
    counts, roles = _terms_of(memory)
    terms = [(term_key(term), min(counts[term], 255), role) for term, role in roles.items()]
    period = min(memory.periods, key=lambda span: span[1] - span[0], default=None)
    head = (
        _thread_of(memory),
        in_days(memory.stated_at),
        *(map(in_days, period) if period else (0, 0)),
        memory.position or 0,
        term_key(memory.speaker),
        crc32(f"{memory.position} {memory.text}".encode()) % LOTS,
        len(terms),
        len(encoded.word_bits),
        counts.total(),
        min(len(memory.entities), 255),
        *(min(len(pattern.findall(memory.text)), 255) for pattern in _STYLES.values()),
    )
    return Digest(np.array([head], HEAD).tobytes(), np.array(terms, TERM).tobytes(), encoded.word_bits.tobytes())


def in_days(moment: datetime) -> float:
    return moment.timestamp() / SECONDS_A_DAY


def _thread_of(memory: "Memory") -> int:
    if memory.position is None or memory.context_id is None:
        return 0
    return (memory.owner_id.int ^ memory.context_id.int) % 2**63 + 1


def _terms_of(memory: "Memory") -> tuple[Counter[str], dict[str, int]]:
    terms = find_terms(memory.text) or [""]
    roles = dict.fromkeys(terms, 0)
    questions = [sentence for sentence in _SENTENCE_END.split(memory.text) if sentence.endswith(("?", "？"))]
    for term in roles.keys() & find_terms(" ".join(questions)):
        roles[term] |= ASKED
    for term in roles.keys() & {find_terms(word)[0] for name in memory.entities for word in name.split()}:
        roles[term] |= NAME
    if memory.position is None:
        roles[terms[0]] |= SUBJECT
    if memory.speaker.casefold() not in _ROLES:
        for term in find_terms(memory.speaker):
            roles[term] = roles.get(term, 0) | SPEAKER
    return Counter(terms), roles
