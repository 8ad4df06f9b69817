"""Judge whether a chat message holds anything worth keeping once the conversation is over."""

import re
from typing import Literal

from memories.language.clauses import Clause, find_clauses, is_ongoing, is_past, is_perfect, marked_words
from memories.language.english import grammar
from memories.language.english.lasting_cues import MACHINE_OUTPUT, PASSING, POINTING, STANDING
from memories.language.entities import find_names
from memories.language.tokens import Token, find_sentences, is_foreign, token_at, tokenize

Verdict = Literal["keep", "unsure", "drop"]

KEEP_FROM = 3.0
UNSURE_FROM = 1.5
FEWEST_WORDS = 3

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def judge_lasting(text: str) -> Verdict:
    """Keep a fact, correction, decision or preference. One lasting sentence is enough."""
    lines = (line for line in _CODE_BLOCK.sub("\n", text).splitlines() if not MACHINE_OUTPUT.match(line[:80]))
    score = max((_score(sentence) for line in lines for sentence in find_sentences(line)), default=0)
    return "keep" if score >= KEEP_FROM else "unsure" if score >= UNSURE_FROM else "drop"


def _score(sentence: str) -> float:
    tokens = tokenize(sentence)
    if is_foreign(tokens):
        return UNSURE_FROM  # These cues are English: the owner must judge.
    if len(tokens) < FEWEST_WORDS:
        return 0
    clauses = [clause for clause in find_clauses(tokens) if clause.tokens]
    if not clauses:
        return 0
    words = marked_words(clauses)
    standing = min(STANDING.weigh(words), 6)
    if _is_question(sentence, clauses[0]):
        is_request = clauses[0].first.lower in ("can", "could", "would") and words[2] in ("you", "we")
        return standing + 0.5 if is_request else 0
    return standing + max(map(_generality, clauses)) + _substance(clauses) - PASSING.weigh(words)


def _is_question(sentence: str, first: Clause) -> bool:
    opener, second = first.first.lower, token_at(first.tokens, 1).lower
    is_inverted = opener in grammar.AUXILIARIES and (second in grammar.PRONOUNS or second in grammar.DETERMINERS)
    asks = opener in grammar.QUESTION_WORDS and (second in grammar.AUXILIARIES or opener in ("how", "why"))
    return sentence.endswith("?") or is_inverted or asks


def _generality(clause: Clause) -> float:
    """High for a clause in the simple present about something that it names."""
    if clause.is_order:
        return _generality_of_order(clause.tokens)
    if not clause.verb or is_past(clause) or is_perfect(clause):
        return 0
    if is_ongoing(clause) or (clause.first.lower in POINTING and clause.verb == 1):
        return -1
    # "Closes at four" tells of a habit; "is closed" may be over in an hour.
    is_habit = clause.tokens[clause.verb].lower not in grammar.AUXILIARIES
    return (1 if clause.first.lower == "i" else 2) + 0.5 * is_habit


def _generality_of_order(tokens: list[Token]) -> float:
    """An order not to do something stands, unless it points at the work in hand; others are mostly for now."""
    first, second = tokens[0], token_at(tokens, 1)
    is_ban = (
        first.lower == "avoid"
        or second.lower == "not"
        or (first.lower in ("stop", "quit") and second.word.form == "ing")
    )
    if not is_ban:
        return -0.5
    return 0.5 if token_at(tokens, 3 if second.lower == "not" else 2).lower in POINTING else 3


def _substance(clauses: list[Clause]) -> float:
    """Names, figures and a few telling words make a sentence worth finding again."""
    # A name that stands alone is only whom the speaker addresses.
    tokens = [token for clause in clauses if len(clause.tokens) > 1 for token in clause.tokens]
    telling = sum(token.lower not in grammar.CLOSED_CLASS for token in tokens)
    has_figure = any(token.text[-1].isdigit() or token.text[0].isdigit() for token in tokens)
    specifics = min(2, has_figure + sum(1 for _ in find_names(tokens)))
    return (-2, -2, -1, 0, 0.5, 0.5, 1)[min(telling, 6)] + (0, 1, 1.25)[specifics]
