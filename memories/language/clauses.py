"""Cut text into clauses, and tell the ones that give an order."""

import re
from dataclasses import dataclass
from itertools import pairwise

from memories.language.english import grammar
from memories.language.tokens import END, Token, token_at

_PAUSE = re.compile(r"[,;(=→]")
_OPENERS = (
    grammar.FILLER_ADVERBS | grammar.INTERJECTIONS | grammar.words("and but or so because then first next finally")
) - {
    "there",
    "here",
}
_BEFORE_NO_BREAK = _OPENERS | grammar.BE
_JOINING = grammar.words("and then but so because")
_SUBORDINATING = grammar.SUBORDINATORS | grammar.QUESTION_WORDS
_FINITE_AUXILIARIES = grammar.AUXILIARIES - {"be", "been", "being"}
_BEFORE_NOUN = (grammar.DETERMINERS | grammar.PREPOSITIONS) - {"this", "that"}
_SURE_OBJECT_OPENERS = grammar.words("the every all each your any")
_OBJECT_OPENERS = grammar.DETERMINERS | grammar.PRONOUNS | grammar.words("up out off down back away sure")


@dataclass(slots=True)
class Clause:
    tokens: list[Token]  # From the first word that matters: "ok so please ask" starts at "ask".
    words: list[str]  # All of its words in lower case, after "^".
    is_order: bool
    verb: int | None  # Where its verb stands among the tokens, which is also the length of its subject.

    @property
    def first(self) -> Token:
        return token_at(self.tokens, 0)

    @property
    def is_condition(self) -> bool:
        return self.first.lower in grammar.SUBORDINATORS or self.first.lower in ("before", "after")


def find_clauses(tokens: list[Token]) -> list[Clause]:
    starts = [
        index
        for index, token in enumerate(tokens)
        if (token.before != " " or not index or token.lower in _JOINING) and _opens_clause(tokens, index)
    ]
    clauses: list[Clause] = []
    has_subject = False
    for start, end in pairwise([*starts, len(tokens)]):
        first = tokens[start]
        # In "webhooks retry for a day, then land in the queue", "land" gives no order.
        clause = _clause(tokens[start:end], shares_subject=has_subject and first.lower in ("and", "then", "still"))
        names_subject = bool(clause.verb) and not clause.is_condition and clause.first.lower != "you"
        has_subject = names_subject or (has_subject and not first.opens_sentence and not clause.is_order)
        clauses.append(clause)
    return clauses


def marked_words(clauses: list[Clause]) -> list[str]:
    """The words of `clauses` in lower case, with "^" at the edges of each."""
    return [word for clause in clauses for word in clause.words] + ["^"]


def finite_verb(tokens: list[Token]) -> int | None:
    """Where the verb that follows the subject stands."""
    for index, token in enumerate(tokens):
        if index and token.lower in _SUBORDINATING:
            return None
        if token.lower in _FINITE_AUXILIARIES:
            return index
        if index and _is_finite(tokens, index):
            return index
    return None


def is_past(clause: Clause) -> bool:
    verb = clause.verb
    if verb is None:
        return False
    token = clause.tokens[verb]
    is_present_later = any(later.lower in ("is", "are") for later in clause.tokens[verb : verb + 5])
    return token.lower in ("was", "were", "had", "did") or (token.word.form == "ed" and not is_present_later)


def is_ongoing(clause: Clause) -> bool:
    """As in "is running" and "am still waiting"."""
    if not clause.verb or clause.tokens[clause.verb].lower not in grammar.BE:
        return False
    return _after_auxiliary(clause.tokens, clause.verb).word.form == "ing"


def is_perfect(clause: Clause) -> bool:
    """As in "has made"."""
    if not clause.verb or clause.tokens[clause.verb].lower not in ("has", "have"):
        return False
    following = _after_auxiliary(clause.tokens, clause.verb)
    return following.word.form == "ed" or following.lower == "been"


def _after_auxiliary(tokens: list[Token], verb: int) -> Token:
    following = token_at(tokens, verb + 1)
    is_adverb = following.lower in grammar.FILLER_ADVERBS or following.lower in grammar.NEGATIONS
    return token_at(tokens, verb + 2) if is_adverb else following


def _is_finite(tokens: list[Token], index: int) -> bool:
    previous, token, following = tokens[index - 1], tokens[index], token_at(tokens, index + 1)
    word = token.word
    if not word.can_be_verb or word.form == "ing" or token.text.istitle() or previous.is_possessive:
        return False
    if previous.lower in _BEFORE_NOUN:
        return False
    if (
        previous.lower in grammar.SUBJECT_PRONOUNS
        or previous.lower in grammar.FILLER_ADVERBS
        or previous.lower == "never"
    ):
        return True
    if following.lower in grammar.AUXILIARIES or following.lower == "of":
        return following.lower == "of" and word.is_mostly_verb
    if word.form == "s":
        is_followed_by_verb = (
            "n" in word.parts and following.word.is_mostly_verb and following.text == following.word.lemma
        )
        return not is_followed_by_verb and (following is not END or word.is_mostly_verb)
    return (
        word.form == "ed" or previous.word.form == "s" or (previous.text.endswith("s") and previous.text[:-1].isupper())
    )


def _opens_clause(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.opens_sentence or (token.before != " " and _PAUSE.search(token.before)):
        return True
    if token.lower not in _JOINING or tokens[index - 1].lower in _BEFORE_NO_BREAK:
        return False
    return token.lower != "and" or _is_clause_after_and(tokens, index)


def _is_clause_after_and(tokens: list[Token], index: int) -> bool:
    rest = tokens[index + 1 : index + 6]
    if token_at(rest, 0).lower == "then" or _is_order(rest):
        return True
    # In "Ana and Bo own billing" no verb comes before the "and".
    return bool(finite_verb(rest)) and finite_verb(tokens[max(0, index - 8) : index]) is not None


def _clause(tokens: list[Token], *, shares_subject: bool) -> Clause:
    start = next((index for index, token in enumerate(tokens) if token.lower not in _OPENERS), len(tokens))
    words, tokens = ["^"] + [token.lower for token in tokens], tokens[start:]
    is_order = _is_order(tokens)
    return Clause(
        tokens,
        words,
        is_order and not shares_subject,
        0 if is_order or opens_with_past(tokens) else finite_verb(tokens),
    )


def opens_with_past(tokens: list[Token]) -> bool:
    """As in "Upgraded the app", but not "Deprecated fields stay for a year"."""
    if token_at(tokens, 0).word.form != "ed":
        return False
    second = token_at(tokens, 1)
    return second.lower in _OBJECT_OPENERS or not finite_verb(tokens[:5]) or second.text.istitle()


def _is_order(tokens: list[Token]) -> bool:
    first, second = token_at(tokens, 0), token_at(tokens, 1)
    if first.lower in ("never", "be") or (first.lower == "do" and second.lower not in grammar.SUBJECT_PRONOUNS):
        return True
    if first.lower.endswith("ly") and first.word.parts == "r":
        return _is_bare_verb(second) and _is_order(tokens[1:])
    if first.word.parts == "n" and not first.word.form and not first.word.is_name:  # "Version every endpoint".
        return second.lower in _SURE_OBJECT_OPENERS and finite_verb(tokens[:8]) is None
    if (
        not _is_bare_verb(first)
        or second.lower in grammar.AUXILIARIES
        or second.lower == "of"
        or _is_numbered_subject(tokens)
    ):
        return False
    if second.lower in _OBJECT_OPENERS or "`" in second.before:
        return True
    if second is END or first.word.parts == "v":
        return first.word.is_mostly_verb
    # "Search runs on two nodes" and "Log files are rotated" open with a verb's spelling too.
    verb = finite_verb(tokens[:6])
    if verb is None or any(token.lower in _OBJECT_OPENERS for token in tokens[1:verb]):
        return first.word.is_mostly_verb or len(tokens) > 2
    found = tokens[verb]
    if found.lower in grammar.AUXILIARIES:
        return False
    if first.lower in grammar.SELDOM_NOUNS:
        return True
    is_object = found.word.form == "s" and found.word.is_mostly_noun
    return first.word.is_mostly_verb and (is_object or found.word.form == "ed" or not found.word.is_mostly_verb)


def _is_numbered_subject(tokens: list[Token]) -> bool:
    """As in "Release 4.1 shipped", but not "Add 2 replicas"."""
    if not token_at(tokens, 1).text[:1].isdigit() or "n" not in tokens[0].word.parts:
        return False
    return finite_verb(tokens[:4]) == 2 and not tokens[2].word.is_mostly_noun


def _is_bare_verb(token: Token) -> bool:
    word = token.word
    if "-" in token.lower:
        return token.lower.startswith(grammar.VERB_PREFIXES)
    return word.can_be_verb and not word.form and not token.is_possessive and token.lower not in grammar.SELDOM_ORDERS
