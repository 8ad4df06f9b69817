"""What a user means by a line of chat: a question, a follow-up to the one before, or "remember this"."""

import re
from collections.abc import Sequence

from memories.language.english import grammar
from memories.language.entities import find_entities
from memories.language.terms import find_terms, is_filler
from memories.language.tokens import tokenize

# A question with more words of its own than this says what it is about, pronouns or not.
LONGEST_FOLLOW_UP = 4
FURTHEST_BACK = 4

_REMEMBER = re.compile(
    r"(?:(?:please|ok(?:ay)?|also|and),?\s+){0,2}/?(?:remember|note(?=\s*:|\s+that\b))"
    r"(?:\s+(?:this|that)(?:,?\s+please)?\s*(?:[:,.!\u2013\u2014]|-\s|\n|$)|\s+that\s|\s*[:,]|\s|$)",
    re.IGNORECASE,
)
_REMEMBER_AFTER = re.compile(r"(?<=[.!,;])\s{1,3}(?:please )?remember (?:this|that)(?:,? please)?[.!]?$", re.IGNORECASE)
_CARRIES_ON = re.compile(r"(?:and|but|also|what about|how about|what else)\b", re.IGNORECASE)
_POINTS_BACK = frozenset(
    ["it", "its", "he", "him", "his", "she", "her", "they", "them", "their", "that", "this", "those", "these", "there"]
)
_ASKS_FOR_MORE = frozenset(find_terms("tell say explain details elaborate go else more anything"))
_ASKING = grammar.QUESTION_WORDS | {"is", "are", "was", "were", "does", "did", "can", "could"}


def note_in(message: str) -> str | None:
    """What the user asks to have remembered. "" means what they said before, and None that they ask no such thing."""
    said = message.lstrip("\ufeff").strip()
    if opening := _REMEMBER.match(said):
        note = said[opening.end() :].strip()
        is_reminiscing = said.endswith("?") and ":" not in opening[0]
        return None if is_reminiscing else note
    closing = _REMEMBER_AFTER.search(said)
    return said[: closing.start()].rstrip(",;") if closing else None


def is_question(text: str) -> bool:
    words = text.lower().split(maxsplit=1)
    opens_as_one = bool(words) and words[0].partition("'")[0] in _ASKING
    return text.rstrip().endswith(("?", "？")) or (opens_as_one and not text.rstrip().endswith((".", "!")))


def own_terms(question: str) -> set[str]:
    words = _content(question)
    return set(find_terms(" ".join(words))) - _ASKS_FOR_MORE if words else set()


def subject_of(question: str, earlier: Sequence[str]) -> str:
    """The words that a follow-up leaves unsaid, from the last line that stood alone. Any other question has none."""
    if not _leans_back(question):
        return ""
    recent = earlier[::-1][:FURTHEST_BACK]
    return " ".join(_content(next((said for said in recent if not _leans_back(said)), "")))


def _leans_back(question: str) -> bool:
    terms = own_terms(question)
    if len(terms) > LONGEST_FOLLOW_UP:
        return False
    points_back = any(token.lower in _POINTS_BACK for token in tokenize(question)) and not find_entities(question)
    return not terms or points_back or bool(_CARRIES_ON.match(question.strip()))


def _content(text: str) -> list[str]:
    words = (word.strip("?!.,;:\"'()？") for word in text.split())
    return [word for word in words if not is_filler(word) and word.lower() not in grammar.QUESTION_WORDS]
