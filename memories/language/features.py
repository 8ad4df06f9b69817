"""Describe a sentence by the signs that tell its kind, each spelled "family:sign"."""

import re
from collections.abc import Iterator

from memories.language.clauses import Clause, find_clauses, is_ongoing, is_past, is_perfect
from memories.language.english import grammar
from memories.language.english.kind_cues import KIND_CUES
from memories.language.tokens import Token, token_at

# A statement shows its kind early, and the weights were fitted to short ones.
CHARACTERS_READ = 240
WORDS_READ = 40

_SHAPES = {
    "quoted term": re.compile(r"""^\W*(?:\w+,? ){0,3}["“'‘][^"”\n]{1,40}["”'’](?!\w)"""),
    "equation": re.compile(r"^[^=\n`]{1,40} = "),
    "headword": re.compile(r"^(?:[^\s:]+ ){0,2}[^\s:]+(?::| [-–—]) "),
    "acronym": re.compile(r"^(?:[Aa]n? )?[A-Z]{2,6}\b(?! [A-Z]{2})"),
    "command": re.compile(r"`[^`\n]* [^`\n]*`| --?[a-z]|&&"),
    "steps": re.compile(r"->|→| > |\b1[.)] .*\b2[.)] "),
    "means": re.compile(r" by \w+ing "),
}
_WORD_CLASSES = {
    word: name
    for name, words in {
        "PREP": grammar.PREPOSITIONS,
        "SUB": grammar.SUBORDINATORS,
        "WH": grammar.QUESTION_WORDS,
        "MODAL": grammar.MODALS,
        "BE": grammar.BE,
        "OH": grammar.INTERJECTIONS,
        "a": {"an"},
    }.items()
    for word in words
}
_NOUN_PHRASE_OPENERS = grammar.DETERMINERS | (grammar.PRONOUNS - grammar.SUBJECT_PRONOUNS) | grammar.QUESTION_WORDS


def find_features(text: str, tokens: list[Token]) -> set[str]:
    text, tokens = text[:CHARACTERS_READ].lstrip(), tokens[:WORDS_READ]
    clauses = find_clauses(tokens)
    cues = [KIND_CUES.groups_in([*clause.words, "^"]) for clause in clauses]
    telling = sum(token.lower not in grammar.CLOSED_CLASS for token in tokens)
    asked = next(filter(None, map(_asked, clauses, cues)), "nothing")
    return {
        "sign:any",
        f"sign:asks {asked}",
        *(f"sign:{name}" for name, shape in _SHAPES.items() if shape.search(text)),
        *(f"cue:{group}" for groups in cues for group in groups),
        *(f"size:over {size}" for size in (1, 2, 3, 5, 8) if telling > size),
        *(f"word:{token.word.lemma}" for token in tokens),
        *(f"tag:{_tag(token)}" for token in tokens),
        *_clause_features([clause for clause in clauses if clause.tokens]),
    }


def _tag(token: Token) -> str:
    """A word's part of speech and form; a grammatical word stands for itself or its class."""
    if token.lower in grammar.CLOSED_CLASS:
        return _WORD_CLASSES.get(token.lower, token.lower)
    if token.text[:1].isdigit() or token.lower in grammar.NUMBER_WORDS:
        return "NUMBER"
    if not token.word.is_ordinary:
        return "NAME"
    return token.word.parts[:1].upper() + token.word.form


def _clause_features(clauses: list[Clause]) -> Iterator[str]:
    if not clauses:
        return
    first = clauses[0]
    opening = [_tag(token) for token in first.tokens[:3]]
    yield from (f"opening:{' '.join(opening[:length])}" for length in (1, 2, 3))
    yield f"opening:={first.first.lower}"
    yield f"cue:opens {_mood(first)}"
    yield from (f"clause:{_mood(clause)} {_tag(clause.first)}" for clause in clauses)
    yield from (f"clause:then {_mood(clause)}" for clause in clauses[1:])
    yield from (f"cue:over {count} clauses" for count in (1, 2) if len(clauses) > count)
    orders = sum(clause.is_order for clause in clauses)
    yield from (f"cue:over {count} orders" for count in (0, 1, 2) if orders > count)
    if first.first.lower == "to":
        yield "sign:purpose"
    if first.is_order:
        yield f"cue:order on {_object(first)}"
    yield from (f"sign:{kind}" for clause in clauses[:2] if (kind := _equation(clause.tokens)))


def _mood(clause: Clause) -> str:
    if clause.is_order:
        return "order"
    if clause.verb is None:
        return "fragment"
    if is_past(clause) or is_perfect(clause):
        return "past"
    if is_ongoing(clause):
        return "ongoing"
    # "Closes at four" tells of a habit; "is closed" may be over in an hour.
    return "state" if clause.tokens[clause.verb].lower in grammar.AUXILIARIES else "habit"


def _object(order: Clause) -> str:
    """An errand is about "the test" or "it"; a rule is about "tests"."""
    for token in order.tokens[1:]:
        if token.lower in grammar.DETERMINERS or token.lower in grammar.PRONOUNS:
            return "one thing"
        if token.word.form == "s":
            return "plural"
    return "mass"


def _equation(tokens: list[Token]) -> str:
    """ "A blank is a sample that..." defines; "The frontend is a web app" describes one thing."""
    verb = next((index for index, token in enumerate(tokens[:5]) if token.lower in ("is", "are")), 0)
    first, following = tokens[0], token_at(tokens, verb + 1)
    if not verb or first.lower in grammar.PRONOUNS or first.lower in grammar.POSSESSIVES:
        return ""
    word = following.word
    if word.form == "ed" or not (following.lower in _NOUN_PHRASE_OPENERS or word.is_mostly_noun or word.form == "ing"):
        return ""
    if first.lower in grammar.DETERMINERS:
        return "a kind is" if first.lower in ("a", "an") else "the thing is"
    return "a word is" if first.word.is_ordinary or not first.text.istitle() else "a name is"


def _asked(clause: Clause, cues: set[str]) -> str:
    """What a clause asks for, if anything. The first that does counts: "use pnpm, never npm" asks to do."""
    words = [token.lower for token in clause.tokens]
    if "double_negative" in cues:
        return "to do" if clause.is_order else ""
    if clause.is_order:
        keeps_away = words[0] in ("keep", "leave") and not {"out", "off", "away", "alone"}.isdisjoint(words)
        is_ban = keeps_away or "forbidding" in KIND_CUES.groups_in(["^", *words[:4]])
        return "not to" if is_ban else "to do"
    if "prohibition" in cues or (len(words) > 1 and words[0] in ("no", "nothing", "nobody")):
        return "" if is_past(clause) or is_perfect(clause) else "not to"
    if "only" in clause.words[:3] and not grammar.MODALS.isdisjoint(words):
        return "not to"
    return "that it be" if "obligation" in cues else ""
