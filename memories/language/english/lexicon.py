"""Look up a lower-case word: is it ordinary English, and what can it be in a sentence?"""

import gzip
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from memories.language.english import grammar

LEXICON_FILE = Path(__file__).with_name("lexicon.tsv.gz")
# The ending, what it replaced, the form that it makes, and the parts of speech that take it.
_ENDINGS = (
    ("ies", "y", "s", "nv"),
    ("s", "", "s", "nv"),
    ("es", "", "s", "nv"),
    ("ied", "y", "ed", "v"),
    ("ed", "e", "ed", "v"),
    ("ed", "", "ed", "v"),
    ("ing", "e", "ing", "v"),
    ("ing", "", "ing", "v"),
)


class _Row(NamedTuple):
    parts: str = ""
    flags: str = ""
    irregular_of: str = ""
    synonyms: str = ""
    antonyms: str = ""


@dataclass(frozen=True, slots=True)
class Word:
    lemma: str
    form: str  # "", "s", "ed" or "ing"
    parts: str  # Of n(oun), v(erb), a(djective) and (adve)r(b), the likeliest first.
    is_ordinary: bool
    is_common: bool
    is_name: bool
    is_countable: bool

    @property
    def can_be_verb(self) -> bool:
        return "v" in self.parts

    @property
    def is_mostly_verb(self) -> bool:
        return self.parts.startswith("v")

    @property
    def is_mostly_noun(self) -> bool:
        return self.parts.startswith("n")


@cache
def _table() -> dict[str, str]:
    rows = (line.partition("\t") for line in gzip.decompress(LEXICON_FILE.read_bytes()).decode().split("\n"))
    table = {word: row for word, _, row in rows}
    # The dictionaries predate the vocabulary of computing and chat.
    table.update(dict.fromkeys(grammar.NEWER_NOUNS, "n\twc"))
    table.update(dict.fromkeys(grammar.NEWER_VERBS, "vn\twc"))
    return table


def _row(word: str) -> _Row:
    return _Row(*_table().get(word, "").split("\t"))


def _inflection(word: str, row: _Row) -> tuple[str, str, str]:
    """The lemma, form and parts of speech."""
    if row.irregular_of and row.irregular_of != word and not word.endswith("s") and word not in grammar.SELDOM_PAST:
        base = _row(row.irregular_of).parts
        if "v" in base and not word.endswith(("er", "est")):
            return row.irregular_of, "ing" if word.endswith("ing") else "ed", _with_own_parts("v", row)
    for ending, replaced, form, takers in _ENDINGS:
        if not word.endswith(ending) or word.endswith(("ss", "eed")) or len(word) < len(ending) + 2:
            continue
        stem = word.removesuffix(ending) + replaced
        for lemma in (stem, stem[:-1]) if stem[-1] == stem[-2] else (stem,):
            if parts := "".join(part for part in _row(lemma).parts if part in takers):
                return lemma, form, _with_own_parts(parts, row)
    return word, "", row.parts


def _with_own_parts(parts: str, row: _Row) -> str:
    return parts + "".join(part for part in row.parts if part not in parts)


def look_up(word: str) -> Word:
    return _look_up(word[: grammar.LONGEST_WORD])


@lru_cache(maxsize=20_000)
def _look_up(word: str) -> Word:
    if word in grammar.CLOSED_CLASS:
        return Word(word, "", "", is_ordinary=True, is_common=True, is_name=False, is_countable=False)
    row = _row(word)
    is_only_name = row.flags in ("p", "pt")
    lemma, form, parts = (word, "", "") if is_only_name else _inflection(word, row)
    if not row.flags and lemma == word and word.isalpha() and word.endswith(("ize", "ify")):
        return Word(word, "", "v", is_ordinary=True, is_common=False, is_name=False, is_countable=False)
    base = _row(lemma)
    return Word(
        lemma,
        form,
        parts,
        is_ordinary="w" in row.flags + base.flags,
        is_common="c" in row.flags + base.flags,
        is_name="p" in row.flags,
        is_countable="t" in base.flags,
    )


@lru_cache(maxsize=4000)
def synonyms(lemma: str) -> list[str]:
    return _row(lemma).synonyms.split()


@lru_cache(maxsize=4000)
def antonyms(lemma: str) -> list[str]:
    return _row(lemma).antonyms.split()
