"""Has the model pick from a conversation what should last."""

from collections.abc import Sequence
from typing import Literal

from memories.language.statements import LONGEST_STATEMENT
from memories.language_model.asking import Finding, Inquiry
from memories.language_model.client import Payer
from memories.language_model.consulting import consult
from memories.language_model.excerpts import Excerpt, numbered, windows
from memories.language_model.grounding import is_borne_out

# Of a longer conversation the model reads the end, where things were settled.
MOST_WINDOWS = 16

_INSTRUCTIONS = (
    "Recap this conversation. Give one finding for each decision, rule, preference, fact or event that will still"
    " matter in a month, and none for chatter, questions or what was taken back. Each has the number of the message"
    " that says it, a quote from that message, one plain sentence that can be understood alone, and its section."
)


class Point(Finding):
    number: int
    quote: str
    text: str
    section: Literal["Decisions", "Rules and preferences", "Facts", "Events"]


def recap(payer: Payer, messages: Sequence[Excerpt]) -> dict[int, list[Point]]:
    """The points of each message that the model went through, by its index."""
    spans = list(windows(messages))[::-1][:MOST_WINDOWS]
    answers = consult(payer, [_inquiry(messages[span.start : span.stop]) for span in spans])
    return {
        index: [point for point in points if point.number == number]
        for span, points in zip(spans, answers, strict=True)
        if points is not None
        for number, index in enumerate(span, start=1)
    }


def _inquiry(messages: Sequence[Excerpt]) -> Inquiry[Point]:
    def holds(point: Point) -> bool:
        if not 1 <= point.number <= len(messages) or len(point.text) > LONGEST_STATEMENT:
            return False
        said = messages[point.number - 1]
        return not point.quote.endswith("?") and is_borne_out(point.text, point.quote, said.text, said.speaker)

    return Inquiry("recap", _INSTRUCTIONS, {"messages": numbered(messages)}, Point, holds, most=2 * len(messages))
