"""Has the model answer a question from recalled memories, a cited sentence at a time."""

from collections.abc import Sequence

from memories.language.statements import LONGEST_STATEMENT
from memories.language_model.asking import Finding, Inquiry
from memories.language_model.grounding import is_borne_out

MOST_SENTENCES = 6

_INSTRUCTIONS = (
    "Answer the question from the numbered memories, briefly. Give one finding for each sentence of your answer: the"
    " number of the one memory that it rests on, a quote from that memory, and the sentence. Where memories disagree,"
    " go by the later. If no memory answers the question, give no findings."
    " Earlier questions only show what this one refers to."
)


class Sentence(Finding):
    number: int
    quote: str
    text: str


def answering(question: str, earlier: Sequence[str], memories: Sequence[dict[str, str]]) -> Inquiry[Sentence]:
    """A memory has its `text`, and any other fields that an answer may draw on, such as its date."""

    def holds(sentence: Sentence) -> bool:
        if not 1 <= sentence.number <= len(memories) or len(sentence.text) > LONGEST_STATEMENT:
            return False
        cited = memories[sentence.number - 1]
        setting, wording = "\n".join(cited.values()), "\n".join([*earlier, question])
        return is_borne_out(sentence.text, sentence.quote, cited["text"], setting, wording)

    listed = [{"number": number, **memory} for number, memory in enumerate(memories, start=1)]
    data = {"memories": listed, "earlier_questions": list(earlier), "question": question}
    return Inquiry("answer", _INSTRUCTIONS, data, Sentence, holds, MOST_SENTENCES)
