"""Read amounts, durations and times of day, so that "two weeks" meets "14 days"."""

import re
from typing import NamedTuple

from memories.language.english import calendar_words, grammar, relations
from memories.language.tokens import Token, token_at

_NUMBER = re.compile(r"([$€£]?)(-?\d[\d,]{0,20}(?:\.\d{1,20})?)-?([a-z%]*)")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(am|pm)?")
_VERSION = re.compile(r"v?(\d+(?:\.\d+)*)(?:\.x)?")
_HALF_DAYS = {"am": "am", "a.m": "am", "pm": "pm", "p.m": "pm"}
_QUANTITY_WORDS = grammar.words("a an every each noon midnight").union(
    grammar.NUMBER_WORDS,
    relations.FREQUENCIES,
    relations.REPEATS,
    calendar_words.MONTHS,
    (day + ending for day in calendar_words.WEEKDAY_NAMES for ending in ("", "s")),
)
NUMBER = "number"


class Quantity(NamedTuple):
    kind: str
    value: str
    width: int = 1  # In tokens.


def read_quantity(tokens: list[Token], index: int) -> Quantity | None:
    token = tokens[index]
    if token.lower.isalpha() and token.lower not in _QUANTITY_WORDS:
        return None
    following = token_at(tokens, index + 1)
    if token.lower[0].isdigit() and (clock := _clock(tokens, index)):
        return clock
    if number := _NUMBER.fullmatch(token.lower):
        return _amount(float(number[2].replace(",", "")), number[1] or number[3], following, number[2], number[3])
    if version := _VERSION.fullmatch(token.lower):
        return Quantity(NUMBER, version[1])
    count, _, unit = token.lower.partition("-")
    if count in grammar.NUMBER_WORDS and (not unit or unit in grammar.NUMBER_WORDS or unit in relations.MEASURES):
        ones = grammar.NUMBER_WORDS.get(unit, 0)
        return _amount(grammar.NUMBER_WORDS[count] + ones, "" if ones else unit, following)
    if token.lower in ("a", "an", "every", "each") and following.word.lemma in relations.SECONDS_IN:
        is_rate = token.lower in ("a", "an") and any(map(_is_numeral, tokens[max(0, index - 2) : index]))
        return None if is_rate else _amount(1, "", following)
    return _calendar_word(tokens, index)


def _is_numeral(token: Token) -> bool:
    return token.lower[-1].isdigit() or token.lower in grammar.NUMBER_WORDS or token.lower in relations.REPEATS


def _clock(tokens: list[Token], index: int) -> Quantity | None:
    if not (clock := _CLOCK.fullmatch(tokens[index].lower)):
        return None
    following = token_at(tokens, index + 1)
    half = clock[3] or _HALF_DAYS.get(following.lower)
    if not (half or clock[2]):
        return None
    hour = int(clock[1]) % 12 + 12 * (half == "pm") if half else int(clock[1])
    return Quantity("clock", f"{hour}:{clock[2] or '00'}", 2 if following.lower in _HALF_DAYS else 1)


def _amount(number: float, unit: str, following: Token, written: str = "", suffix: str = "") -> Quantity:
    width = 1
    if not unit and following.follows_space:
        unit, width = following.word.lemma, 2
    number *= relations.MULTIPLIERS.get(suffix or unit, 1)
    if unit in relations.CURRENCIES:
        return Quantity("money", f"{number:.12g} {relations.CURRENCIES[unit]}", width)
    if measure := relations.MEASURES.get(unit):
        return Quantity(measure[0], f"{number * measure[1]:.12g}", width)
    if unit in relations.MULTIPLIERS:
        return Quantity(NUMBER, f"{number:.12g}", width)
    if suffix in ("st", "nd", "rd", "th"):
        suffix = ""
    # As written, since version 3.10 is not 3.1.
    return Quantity(NUMBER, (written.replace(",", "") or f"{number:.12g}") + suffix)


def _calendar_word(tokens: list[Token], index: int) -> Quantity | None:
    token = tokens[index]
    if unit := relations.FREQUENCIES.get(token.lower):
        return Quantity("duration", f"{relations.SECONDS_IN[unit]:.12g}")
    if token.lower in relations.REPEATS:
        return Quantity(NUMBER, str(relations.REPEATS[token.lower]))
    if token.lower in ("noon", "midnight"):
        return Quantity("clock", "12:00" if token.lower == "noon" else "0:00")
    if (day := token.lower.removesuffix("s")) in calendar_words.WEEKDAY_NAMES:
        return Quantity("weekday", day)
    if token.lower in calendar_words.MONTHS:
        is_written_as_month = token.text.istitle() and not token.opens_sentence
        if is_written_as_month or token.lower not in calendar_words.AMBIGUOUS_MONTHS:
            return Quantity("month", str(calendar_words.MONTHS[token.lower]))
    return None
