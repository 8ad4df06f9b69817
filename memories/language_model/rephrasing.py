"""Has the model make statements stand alone. Each is rewritten or left as it is, so it can never lose one."""

from collections.abc import Sequence
from typing import Literal

from memories.language.entities import LONGEST_NAME
from memories.language_model.asking import Finding, Inquiry
from memories.language_model.client import Payer
from memories.language_model.consulting import consult
from memories.language_model.excerpts import Excerpt, numbered, windows
from memories.language_model.grounding import is_borne_out, loses_nothing

# The statements before a window that the model also sees, to know what "it" and "they" mean.
LEAD_IN = 2
# Room for names in place of pronouns, and too little to take in another statement.
MOST_CHARACTERS_ADDED = 100

_INSTRUCTIONS = (
    "Rewrite each numbered statement so that it can be understood alone: replace pronouns and vague references with"
    " what they mean, as the speaker and the earlier text show. Keep every fact and as many of the words as you can."
    " Give one finding for each statement: its number, a short quote from it, the rewritten text, the names in that"
    " text, and its type: behavioral (a rule or preference), terminological (a definition), procedural (how to do"
    " something), architectural (how things are) or episodic (an event)."
)


class Rephrased(Finding):
    number: int
    quote: str
    text: str
    entities: tuple[str, ...]
    type: Literal["behavioral", "terminological", "procedural", "architectural", "episodic"]

    @property
    def names(self) -> list[str]:
        """Its entities, less any that the text does not name."""
        return [name for name in self.entities if 1 < len(name) <= LONGEST_NAME and name in self.text]


def rephrase(payer: Payer, texts: Sequence[Sequence[Excerpt]]) -> dict[tuple[int, int], Rephrased]:
    """By the index of the text and of the statement in it. No text lends words to another, whose readers may differ."""
    spans = [(index, window) for index, statements in enumerate(texts) for window in windows(statements)]
    answers = consult(payer, [_inquiry(texts[index], window) for index, window in spans])
    return {
        (index, window[found.number - 1]): found
        for (index, window), findings in zip(spans, answers, strict=True)
        for found in findings or ()
    }


def _inquiry(whole: Sequence[Excerpt], window: range) -> Inquiry[Rephrased]:
    earlier, statements = whole[max(window.start - LEAD_IN, 0) : window.start], whole[window.start : window.stop]

    def holds(found: Rephrased) -> bool:
        if not 1 <= found.number <= len(statements):
            return False
        original = statements[found.number - 1].text
        setting = "\n".join(f"{said.speaker}\n{said.text}" for said in [*earlier, *statements[: found.number]])
        speakers = "\n".join(said.speaker for said in statements)
        return (
            len(found.text) <= len(original) + MOST_CHARACTERS_ADDED
            and loses_nothing(found.text, original)
            and is_borne_out(found.text, found.quote, original, f"{setting}\n{speakers}")
        )

    data = {"earlier": [said.text for said in earlier], "statements": numbered(statements)}
    return Inquiry("derivation", _INSTRUCTIONS, data, Rephrased, holds, most=len(statements))
