"""Infer what kind of statement a text is, and whether it says to do something or not to."""

import re
from dataclasses import dataclass
from typing import Literal

from memories.language.clauses import Clause, find_clauses, is_past, marked_words
from memories.language.english import class_cues, grammar
from memories.language.tokens import Token, token_at, tokenize

MemoryType = Literal["behavioral", "terminological", "procedural", "architectural", "episodic"]
Polarity = Literal["directive", "constraint", "none"]

# A statement shows its kind early.
CHARACTERS_READ = 1000

_QUOTED_TERM = re.compile(
    r"""\W*(?:\w+,? ){0,3}["“'‘][^"”\n]{1,40}["”'’],? (?:is|are|\w+s)\b|\W*["“][^"”\n]{1,40}["”]"""
)
_NOUN_PHRASE_OPENERS = grammar.DETERMINERS | (grammar.PRONOUNS - grammar.SUBJECT_PRONOUNS) | grammar.QUESTION_WORDS
_EQUATION = re.compile(r"[^=\n`]{1,40} = ")
_COMMAND = re.compile(r"`[^`\n]* [^`\n]*`| --?[a-z]|&&|->|→| > ")
_NUMBERED_STEPS = re.compile(r"\b1[.)] .*\b2[.)] ", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Classification:
    type: MemoryType
    polarity: Polarity


def classify(text: str) -> Classification:
    text = text[:CHARACTERS_READ]
    tokens = tokenize(text)
    clauses = find_clauses(tokens)
    words = marked_words(clauses)
    polarity = _polarity(clauses)
    scores: dict[MemoryType, float] = {
        # A plain fact, which shows no other sign, says how things are arranged.
        "architectural": 1 + class_cues.ARCHITECTURAL.weigh(words) * (1 if polarity == "none" else 0.4),
        "behavioral": class_cues.BEHAVIORAL.weigh(words) + (0 if polarity == "none" else 2),
        "procedural": class_cues.PROCEDURAL.weigh(words) + _procedure_shape(text, clauses),
        "terminological": class_cues.TERMINOLOGICAL.weigh(words) + _definition_shape(text, tokens, clauses),
        "episodic": _event_score(clauses, words),
    }
    kind = max(scores, key=scores.__getitem__)
    return Classification(kind, "none" if kind == "episodic" else polarity)


def _polarity(clauses: list[Clause]) -> Polarity:
    """The first clause that asks anything decides: "use pnpm, never npm" is a directive."""
    for clause in clauses:
        if (polarity := _clause_polarity(clause, is_first=clause is clauses[0])) != "none":
            return polarity
    return "none"


def _clause_polarity(clause: Clause, *, is_first: bool) -> Polarity:
    words = clause.words
    if class_cues.DOUBLE_NEGATIVE.occur_in(words):
        return "directive" if clause.is_order else "none"
    if clause.is_order:
        return "constraint" if _is_forbidding_order(clause) else "directive"
    if class_cues.PROHIBITION.occur_in(words):
        return "none" if is_past(clause) or ({"have", "has"} & {*words} and "never" in words) else "constraint"
    if (words[1:2] == ["only"] and not grammar.MODALS.isdisjoint(words)) or (words[-1] == "only" and not clause.verb):
        return "constraint"
    if is_first and clause.first.lower in ("no", "nothing", "nobody") and len(clause.tokens) > 1:
        return "none" if is_past(clause) else "constraint"
    if class_cues.OBLIGATION.occur_in(words) or _names_purpose(clause):
        return "directive"
    return "none"


def _is_forbidding_order(clause: Clause) -> bool:
    words = [token.lower for token in clause.tokens]
    keeps_away = words[0] in ("keep", "leave") and not {"out", "off", "away", "alone", "untouched"}.isdisjoint(words)
    return keeps_away or class_cues.FORBIDDING_ORDER.occur_in(["^", *words])


def _names_purpose(clause: Clause) -> bool:
    return (
        clause.first.lower == "to"
        and not token_at(clause.tokens, 1).word.form
        and (token_at(clause.tokens, 1).word.can_be_verb or not token_at(clause.tokens, 1).word.is_ordinary)
    )


def _procedure_shape(text: str, clauses: list[Clause]) -> float:
    if not clauses:
        return 0
    first = clauses[0]
    steps = sum(clause.is_order and not _is_forbidding_order(clause) for clause in clauses)
    has_heading = len(clauses) > 1 and ":" in clauses[1].first.before and not first.verb and not first.is_order
    means = any(
        token.lower == "by" and following.word.form == "ing"
        for token, following in zip(first.tokens, first.tokens[1:], strict=False)
    )
    return (
        (0, 1, 2.5, 5)[min(steps, 3)]
        + 4 * _names_purpose(first)
        + 4 * bool(_NUMBERED_STEPS.search(text))
        + 2 * bool(_COMMAND.search(text))
        + 2.5 * means
        + 1.5 * bool(steps and (has_heading or first.first.lower == "for"))
        + 1.0 * bool(steps > 1 and first.is_condition)
        + 1.0 * (first.first.word.form == "ing")
        + 0.5 * (len(clauses) > 3)
    )


def _definition_shape(text: str, tokens: list[Token], clauses: list[Clause]) -> float:
    if _EQUATION.match(text):
        return 5
    score = 3.0 * bool(_QUOTED_TERM.match(text))
    if len(clauses) > 1 and len(clauses[0].tokens) <= 3 and ":" in clauses[1].first.before:
        score += 3 * (clauses[1].first.lower in _NOUN_PHRASE_OPENERS)
    return score + max((_equates_term(clause.tokens) for clause in clauses[:2]), default=0)


def _equates_term(tokens: list[Token]) -> float:
    """ "A blank is a sample that..." defines; "The frontend is a web app" describes one thing."""
    verb = next((index for index, token in enumerate(tokens[:5]) if token.lower in ("is", "are")), 0)
    if not verb:
        return 0
    first, following = tokens[0], token_at(tokens, verb + 1)
    if first.lower in grammar.PRONOUNS or first.lower in grammar.POSSESSIVES or following.word.form == "ed":
        return 0
    initials = "".join(token.lower[0] for token in tokens[verb + 1 :])
    if verb == 1 and first.text.isupper() and len(first.text) > 1 and first.lower[:2] in initials:
        return 4
    is_noun_phrase = following.lower in _NOUN_PHRASE_OPENERS
    if first.lower in ("a", "an"):
        return 4 if is_noun_phrase or following.word.is_mostly_noun else 0
    is_explained = len(tokens) - verb > 4 and (is_noun_phrase or following.word.is_mostly_noun)
    if not is_explained:
        return 0
    return 1.2 if first.lower == "the" or (first.text.istitle() and not first.word.is_ordinary) else 2.5


def _event_score(clauses: list[Clause], words: list[str]) -> float:
    if not any(is_past(clause) for clause in clauses[:2]) or clauses[0].is_order:
        return 0
    return (2.5 if is_past(clauses[0]) else 0.9) + class_cues.EPISODIC.weigh(words)
