"""Judge whether a chat message holds anything worth keeping once the conversation is over."""

import re
from typing import Literal

from memories.language.english import grammar
from memories.language.kinds import LASTING, weigh_kinds
from memories.language.tokens import Token, find_sentences, is_foreign, tokenize

Verdict = Literal["keep", "unsure", "drop"]

KEEP_FROM = 0.78
UNSURE_FROM = 0.45
FEWEST_WORDS = 3

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
# Pasted from a program: a log line, a stack trace, a test's result.
_MACHINE_OUTPUT = re.compile(
    r"\W*(?:\d{4}-\d\d-\d\d[T ]\d\d:|\d\d:\d\d:\d\d"
    r"|(?i:[\w.]*(?:error|exception)|panic|fatal|warning|traceback)(?::| \(|\[| \d| from )"
    r"|(?:\w+ )?(?:ERR|ERROR|WARN|INFO|DEBUG|FAIL|FAILED|PASS)\b|File \"|at [\w.$]+\()"
)


def judge_lasting(text: str) -> Verdict:
    """Keep a fact, correction, decision or preference. One lasting sentence is enough."""
    lines = (line for line in _CODE_BLOCK.sub("\n", text).splitlines() if not _MACHINE_OUTPUT.match(line[:80]))
    chance = max((_chance(sentence) for line in lines for sentence in find_sentences(line)), default=0)
    return "keep" if chance >= KEEP_FROM else "unsure" if chance >= UNSURE_FROM else "drop"


def _chance(sentence: str) -> float:
    tokens = tokenize(sentence)
    if is_foreign(tokens):
        return UNSURE_FROM  # The model knows only English: the owner must judge.
    if len(tokens) < FEWEST_WORDS or _is_question(sentence, tokens):
        return 0
    kinds = weigh_kinds(sentence, tokens)
    return sum(kinds[kind] for kind in LASTING)


def _is_question(sentence: str, tokens: list[Token]) -> bool:
    opener, second, *_ = [token.lower for token in tokens if token.lower not in grammar.INTERJECTIONS] + ["", ""]
    if opener in ("can", "could", "would") and second in ("you", "u", "we"):
        return False  # A polite order, which may be a standing one.
    is_inverted = opener in grammar.AUXILIARIES and (second in grammar.PRONOUNS or second in grammar.DETERMINERS)
    asks = opener in grammar.QUESTION_WORDS and (second in grammar.AUXILIARIES or opener in ("why", "who"))
    return sentence.endswith("?") or is_inverted or asks or opener in ("does", "did")
