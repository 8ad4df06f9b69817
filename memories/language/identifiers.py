"""Tell from its spelling alone that a token names something: INC-137, snake_case, /etc/hosts, checkout-api."""

import re

from memories.language.english import grammar, naming
from memories.language.english.calendar_words import UNITS
from memories.language.english.lexicon import look_up

_LETTER = re.compile(r"[^\W\d_]")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}(?:-[0-9a-f]+)*")
_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+|/\d+)?")
_DIGIT_FIRST_ACRONYM = re.compile(r"\d([A-Z]{2,}|[A-Z][a-z]{3,})")
_INITIALS = re.compile(r"(?:\w\.)+\w")


def is_identifier(text: str) -> bool:
    if not _LETTER.search(text):
        return bool(_ADDRESS.fullmatch(text))
    if text[0].isdigit():
        acronym = _DIGIT_FIRST_ACRONYM.fullmatch(text)
        return bool(_HASH.fullmatch(text) or (acronym and acronym[1].lower() not in UNITS | {"st", "nd", "rd", "th"}))
    if text[0] in "$€£" and text[1].isdigit():
        return False
    if text.startswith(("--", "/", "~", ".", "@", "#", "$")) or text.endswith(("++", "#")):
        return True
    if any(mark in text.strip("_") for mark in ("_", "@", "\\", ":")):
        return True
    if "." in text:
        return _is_dotted_name(text)
    if "/" in text:
        return not all(_is_plain_word(part) for part in text.split("/"))
    if "-" in text:
        return _is_hyphenated_name(text.lstrip("-"))
    return any(character.isdigit() for character in text)


def is_noun_compound(text: str) -> bool:
    """Like "fraud-scorer": a name only where the sentence treats it as one."""
    parts = text.split("-")
    if len(parts) < 2 or _is_ordinary_compound(text, parts):
        return False
    last = look_up(parts[-1])
    return last.is_mostly_noun and all(look_up(part).parts.startswith(("n", "v")) for part in parts)


def _is_plain_word(text: str) -> bool:
    return len(text) == 1 or text.isdigit() or text.lower() in UNITS or look_up(text.lower()).is_ordinary


def _is_dotted_name(text: str) -> bool:
    last = text.rpartition(".")[2]
    lacks_space_after_stop = last.istitle() and text.count(".") == 1 and _is_plain_word(last)
    return not lacks_space_after_stop and not (_INITIALS.fullmatch(text) and text.islower())


def _is_ordinary_compound(text: str, parts: list[str]) -> bool:
    return (
        look_up(text).is_ordinary
        or parts[0] in naming.PREFIXES
        or parts[0] in grammar.NUMBER_WORDS
        or any(part in grammar.CLOSED_CLASS for part in parts)
    )


def _is_hyphenated_name(text: str) -> bool:
    parts = text.lower().split("-")
    if any(character.isdigit() for character in text):
        return parts[0] not in naming.PREFIXES or text.isupper()
    if _is_ordinary_compound(text.lower(), parts):
        return False
    last = look_up(parts[-1])
    if (last.form in ("ed", "ing") and parts[-1] not in naming.KINDS_OF_THING) or last.parts.startswith("a"):
        return len(parts) > 2 and last.form != "ed"
    return len(parts) > 2 or parts[-1] in naming.KINDS_OF_THING or not all(map(_is_plain_word, parts))
