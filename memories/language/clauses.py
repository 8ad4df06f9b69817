"""Cut text into clauses, and tell the ones that give an order."""

import re
from dataclasses import dataclass

from memories.language.english import grammar
from memories.language.tokens import END, Token, token_at

_PAUSE = re.compile(r"[,;(=→]")
_OPENERS = (grammar.FILLER_ADVERBS | grammar.INTERJECTIONS | grammar.words("and but or so then first next finally")) - {
    "there",
    "here",
}
_OBJECT_OPENERS = grammar.DETERMINERS | grammar.PRONOUNS | grammar.words("up out off down back away sure")


@dataclass(frozen=True, slots=True)
class Clause:
    tokens: list[Token]  # From the first word that matters: "ok so please ask" starts at "ask".
    words: list[str]  # All of its words in lower case, after "^".
    is_order: bool

    @property
    def first(self) -> Token:
        return token_at(self.tokens, 0)

    @property
    def is_condition(self) -> bool:
        return self.first.lower in grammar.SUBORDINATORS or self.first.lower in ("before", "after")


def find_clauses(tokens: list[Token]) -> list[Clause]:
    starts = [index for index in range(len(tokens)) if _opens_clause(tokens, index)]
    return [_clause(tokens[start:end]) for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False)]


def marked_words(clauses: list[Clause]) -> list[str]:
    return [word for clause in clauses for word in clause.words]


def finite_verb(tokens: list[Token]) -> int | None:
    """Where the verb that follows the subject stands."""
    for index, token in enumerate(tokens):
        if index and token.lower in grammar.SUBORDINATORS | grammar.QUESTION_WORDS:
            return None
        if token.lower in grammar.AUXILIARIES - {"be", "been", "being"}:
            return index
        if index and _is_finite(tokens, index):
            return index
    return None


def _is_finite(tokens: list[Token], index: int) -> bool:
    previous, token, following = tokens[index - 1], tokens[index], token_at(tokens, index + 1)
    word = token.word
    if not word.can_be_verb or word.form == "ing" or token.text.istitle() or previous.is_possessive:
        return False
    if previous.lower in grammar.DETERMINERS - {"this", "that"} or previous.lower in grammar.PREPOSITIONS:
        return False
    if previous.lower in grammar.SUBJECT_PRONOUNS or previous.lower in grammar.FILLER_ADVERBS:
        return True
    if following.lower in grammar.AUXILIARIES or following.lower == "of":
        return following.lower == "of" and word.is_mostly_verb
    if word.form == "s":
        is_followed_by_verb = following.word.is_mostly_verb and not following.word.form
        return not is_followed_by_verb and (following is not END or word.is_mostly_verb)
    return word.form == "ed" or previous.word.form == "s"


def _opens_clause(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.opens_sentence or (token.before != " " and _PAUSE.search(token.before)):
        return True
    if token.lower in ("and", "then", "but", "so") and tokens[index - 1].lower not in _OPENERS:
        following = token_at(tokens, index + 1)
        return token.lower != "and" or following.lower == "then" or _is_order(tokens[index + 1 : index + 6])
    return False


def _clause(tokens: list[Token]) -> Clause:
    start = next((index for index, token in enumerate(tokens) if token.lower not in _OPENERS), len(tokens))
    return Clause(tokens[start:], ["^", *(token.lower for token in tokens)], _is_order(tokens[start:]))


def _is_order(tokens: list[Token]) -> bool:
    first, second = token_at(tokens, 0), token_at(tokens, 1)
    if first.lower in ("never", "be") or (first.lower == "do" and second.lower not in grammar.SUBJECT_PRONOUNS):
        return True
    if first.lower.endswith("ly") and first.word.parts == "r":
        return _is_bare_verb(second) and _is_order(tokens[1:])
    if not _is_bare_verb(first) or second.lower in grammar.AUXILIARIES or second.lower == "of":
        return False
    if second.lower in _OBJECT_OPENERS or "`" in second.before:
        return True
    if second is END or first.word.parts == "v":
        return first.word.is_mostly_verb
    # "Search runs on two nodes" and "Log files are rotated" open with a verb's spelling too.
    verb = finite_verb(tokens[:6])
    if verb is None or any(token.lower in grammar.PRONOUNS | grammar.DETERMINERS for token in tokens[1:verb]):
        return first.word.is_mostly_verb or len(tokens) > 2
    found = tokens[verb]
    if found.lower in grammar.AUXILIARIES:
        return False
    is_object = found.word.form == "s" and found.word.is_mostly_noun
    return first.word.is_mostly_verb and (is_object or found.word.form == "ed" or not found.word.is_mostly_verb)


def _is_bare_verb(token: Token) -> bool:
    word = token.word
    if "-" in token.lower:
        return token.lower.startswith(("re-", "double-", "cross-", "force-", "squash-", "cherry-"))
    return word.can_be_verb and not word.form and not token.is_possessive
