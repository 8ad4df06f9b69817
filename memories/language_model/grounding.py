"""Whether what the model wrote is borne out by the words that it cites."""

import re

from memories.language.english import grammar
from memories.language.entities import find_entities
from memories.language.terms import find_terms
from memories.language.tokens import tokenize
from memories.language.verification import judge_claim

# Of one text's terms, the share that the other must hold. The rest is wording.
SHARED_TERMS = 0.7
SHORTEST_QUOTE = 8

_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")
_ADDRESS = re.compile(r"\b\w+(?:[./@:]+\w+)+")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


def is_quoted(quote: str, source: str) -> bool:
    quoted, whole = _spelling(quote), _spelling(source)
    return len(quoted) >= min(SHORTEST_QUOTE, len(whole)) and quoted in whole


def is_borne_out(text: str, quote: str, source: str, setting: str = "", wording: str = "") -> bool:
    """`setting` may also supply names and numbers, as a speaker or the message before does; `wording` only words."""
    return (
        bool(text)
        and not _UNPRINTABLE.search(text)
        and is_quoted(quote, source)
        and _is_within(text, f"{source}\n{setting}", wording)
        and _denies(text) in (_denies(quote), _denies(source))
        and judge_claim(text, source) != "contradicted"
    )


def loses_nothing(text: str, original: str) -> bool:
    return _is_within(original, text) and _denies(text) == _denies(original)


def _is_within(text: str, source: str, wording: str = "") -> bool:
    terms, known = set(find_terms(text)), set(find_terms(source))
    return (
        _numbers(text) <= _numbers(source)
        and all(address in source.casefold() for address in _ADDRESS.findall(text.casefold()))
        and all(known.issuperset(find_terms(name)) for name in find_entities(text))
        and len(terms & known.union(find_terms(wording))) >= SHARED_TERMS * len(terms)
    )


def _numbers(text: str) -> set[str]:
    spelled = (grammar.NUMBER_WORDS.get(word) for word in re.findall(r"[a-z]+", text.lower()))
    return {*_DIGITS.findall(text), *(str(number) for number in spelled if number is not None)}


def _denies(text: str) -> bool:
    return any(token.lower in grammar.NEGATIONS for token in tokenize(text))


def _spelling(text: str) -> str:
    return " ".join(text.translate(_PLAIN_QUOTES).casefold().split())
