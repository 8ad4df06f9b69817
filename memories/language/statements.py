"""Cut a text into statements that can be recalled alone, and recognize a repeated one."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from memories.language.english import grammar
from memories.language.english.lexicon import look_up
from memories.language.normal_forms import normalize
from memories.language.passages import Passage, find_passages, trim

LONGEST_STATEMENT = 600
# Sentences that merely share a topic stop joining sooner, so that none drowns among the others.
LONGEST_ON_ONE_TOPIC = 320
SHORTEST_ALONE = 24

_LEANS_BACK = re.compile(
    r"(?:it|its|they|their|he|she|his|her|this|that|these|those|but|so|then|otherwise|however|instead|therefore"
    r"|because|both|neither|such|for example|for instance|if so|if not|as a result)\b",
    re.IGNORECASE,
)
_TOPIC_WORD = re.compile(r"[^\W\d_]{4,}|[\u3400-\u9fff]{2}")
_INVISIBLE = re.compile(r"[\ufeff\u200b\xad]")
_PLAIN_WORD = re.compile(r"""[("'*]*[^\W\d_]+(?:['-][^\W\d_]+)*(?:-\d+)?[)"'*,.;:!?]*""")
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


@dataclass(frozen=True, slots=True)
class Statement:
    """`start` and `end` index the text as it was given; `text` has its line ends made plain."""

    start: int
    end: int
    text: str


def split_statements(text: str) -> list[Statement]:
    plain = text.replace("\r\n", "\n").replace("\r", "\n")
    shortened_at = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    return [
        Statement(start + bisect_left(shortened_at, start), end + bisect_left(shortened_at, end), plain[start:end])
        for start, end in _spans(plain)
    ]


def fingerprint(text: str) -> int:
    """A signed 64-bit number that is the same for a note and its repeats."""
    plain = normalize("NFC", _INVISIBLE.sub("", text)).translate(_PLAIN_QUOTES).strip()
    words = (plain[:-1] if plain.endswith((".", "。")) else plain).split()
    is_shouted = plain.isupper()
    folded = (
        word if _case_matters(word, previous, is_shouted) else word.lower()
        for previous, word in zip(["", *words], words, strict=False)
    )
    digest = hashlib.blake2b(" ".join(folded).encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _case_matters(word: str, previous: str, is_shouted: bool) -> bool:
    """It does in paths, keys, camelCase, units (5 mW, 5 MW), and where US is not us."""
    if word.islower():
        return False
    if not _PLAIN_WORD.fullmatch(word) or word[0].islower():
        return True
    letters = word.strip("()\"'*,.;:!?")
    if previous[-1:].isdigit() and len(letters) <= 4 and (len(letters) == 1 or not look_up(letters.lower()).is_common):
        return True
    return letters in ("US", "IT", "WHO") and not is_shouted


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start, end = trim(text, 0, len(text))
    if end - start <= LONGEST_STATEMENT:
        if start < end:
            yield start, end
        return
    first, *rest = find_passages(text, start, end, LONGEST_STATEMENT)
    start, previous = first.start, first
    for passage in rest:
        if not _belongs(text, start, previous, passage):
            yield start, previous.end
            start = passage.start
        previous = passage
    yield start, previous.end


def _belongs(text: str, start: int, previous: Passage, passage: Passage) -> bool:
    """Whether `passage` joins the statement that runs from `start` to the end of `previous`."""
    length = passage.end - start
    if length > LONGEST_STATEMENT:
        return False
    if previous.opens == "heading" or text[previous.end - 1] in ":：":
        return True
    own = text[passage.start : passage.end]
    if passage.opens == "item":
        return previous.opens == "item" and len(own) < 2 * SHORTEST_ALONE and length <= LONGEST_ON_ONE_TOPIC
    if passage.opens != "sentence":
        return passage.opens == "code"
    if _LEANS_BACK.match(own) or text[previous.end - 1] in "?？":
        return True
    so_far = text[start : previous.end]
    is_scrap = min(len(own.encode(errors="replace")), len(so_far.encode(errors="replace"))) < SHORTEST_ALONE
    return length <= LONGEST_ON_ONE_TOPIC and (is_scrap or not _topics(own).isdisjoint(_topics(so_far)))


def _topics(text: str) -> set[str]:
    return {word[:6] for word in _TOPIC_WORD.findall(text.lower()) if word not in grammar.CLOSED_CLASS}
