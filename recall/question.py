"""What a query asks for."""

import re
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from math import log

import numpy as np
from numpy.typing import NDArray

from memories.embedding.encoder import Encoded, Encoder
from memories.index.digest import in_days
from memories.index.keys import term_key
from memories.language.dates import find_periods
from memories.language.terms import find_codes, find_terms, is_filler

# Of a longer query, only the vector sees the rest.
MAX_TERMS = 48
MAX_PERIODS = 4
USUAL_TERMS = 4.5

_IDENTIFIER = re.compile(r"(?=.{6})[a-z].*[\d./]")
_JOINS = re.compile(r"\b(?:and|or|both)\b|&", re.IGNORECASE)
_ASKS_WHEN = re.compile(r"\b(?:when|how long|(?:what|which) (?:year|month|week|day|date))\b", re.IGNORECASE)
_ASKS_NUMBER = re.compile(r"\bhow (?:many|much|long|old|often)\b", re.IGNORECASE)
_ASKS_NAME = re.compile(r"\b(?:who|whom|where|which|names?|called)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    encoder: Encoder
    encoding: Future[Encoded]  # The store is read while the model runs.
    terms: list[str]
    keys: NDArray[np.uint32]  # of the terms
    codes: list[list[int]]  # for each code, the places among the terms of itself and its parts
    periods: list[tuple[float, float]]  # in days since 1970

    @property
    def encoded(self) -> Encoded:
        return self.encoding.result()

    @property
    def identifiers(self) -> list[int]:
        """The places among the terms of whole codes, paths and the like."""
        return [code[0] for code in self.codes] + [n for n, term in enumerate(self.terms) if _IDENTIFIER.match(term)]

    @property
    def is_literal(self) -> bool:
        """Whether it is bare keywords rather than a sentence."""
        words = self.text.split()
        return len(words) == 1 or not any(map(is_filler, words))

    @property
    def detail(self) -> float:
        """Above 0 if it describes one moment closely, below if it asks broadly."""
        return min(max(log(len(self.terms) / USUAL_TERMS), -0.8), 0.5)

    @property
    def joins_names(self) -> bool:
        return bool(_JOINS.search(self.text))

    @property
    def asks_when(self) -> bool:
        return bool(_ASKS_WHEN.search(self.text))

    @property
    def asks_number(self) -> bool:
        return bool(_ASKS_NUMBER.search(self.text))

    @property
    def asks_name(self) -> bool:
        return bool(_ASKS_NAME.search(self.text))


def understand(text: str, encoder: Encoder, now: datetime) -> Question:
    encoding = encoder.start_query(text)
    codes = [find_terms(code) for code in find_codes(text)]
    found = find_terms(text) or [""]
    # Codes come first, so that a long query never loses them.
    terms = list(dict.fromkeys([*(term for code in codes for term in code), *found]))[:MAX_TERMS]
    return Question(
        text=text,
        encoder=encoder,
        encoding=encoding,
        terms=terms,
        keys=np.array([term_key(term) for term in terms], np.uint32),
        codes=[[terms.index(term) for term in code] for code in codes if set(code) <= set(terms)],
        periods=[(in_days(each.start), in_days(each.end)) for each in find_periods(text, now)[:MAX_PERIODS]],
    )
