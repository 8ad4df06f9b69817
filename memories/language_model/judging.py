"""Has the model judge the pairs of statements that the local comparison was unsure of."""

from memories.language_model.asking import Finding, Inquiry
from memories.language_model.client import Payer
from memories.language_model.consulting import consult
from memories.language_model.grounding import is_quoted

_INSTRUCTIONS = (
    "Judge whether the newer statement contradicts or replaces the older one, so that both cannot hold now."
    " Statements about different things, or that add to each other, do not conflict."
    " Give one finding, with the words of each statement that decide it."
)


class Judgement(Finding):
    older_quote: str
    newer_quote: str
    conflict: bool


def in_conflict(payer: Payer, older: str, newer: str) -> bool:
    """If the model cannot say, they are not."""
    [judgements] = consult(payer, [_inquiry(older, newer)])
    return any(judgement.conflict for judgement in judgements or ())


def _inquiry(older: str, newer: str) -> Inquiry[Judgement]:
    def holds(judgement: Judgement) -> bool:
        return is_quoted(judgement.older_quote, older) and is_quoted(judgement.newer_quote, newer)

    return Inquiry("conflict", _INSTRUCTIONS, {"older": older, "newer": newer}, Judgement, holds, most=1)
