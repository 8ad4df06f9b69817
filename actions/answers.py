"""Answering a question in words, with the memories that the answer rests on."""

from collections.abc import Mapping, Sequence
from typing import Literal

from accounts.actor import Ability, Actor
from actions.base import Reply, action
from actions.showing import Memory, shown_fields
from memories.language_model.answering import Sentence, answering
from memories.language_model.asking import Inquiry
from memories.language_model.client import Payer, is_configured, model_label
from memories.language_model.consulting import consult
from memories.reinforcement import record_use
from recall.answers import Grounds, find_grounds
from sharing.places import working

NOTHING_KNOWN = "Nothing is known about that."
UNSURE = "No memory clearly answers that. These come closest:"
BY_EXCERPTS = "excerpts"


class Answer(Reply):
    # [1] stands for the first citation, and so on.
    answer: str
    citations: list[Memory]
    confidence: Literal["strong", "weak", "none"]
    # "excerpts", or the language model that wrote it.
    answered_by: str


@action(Ability.RECALL, writes=False)
def ask(actor: Actor, *, question: str, project: str | None = None, context: str | None = None) -> Answer:
    """Answer from your memories and cite them. With no language model, the answer is the best excerpts."""
    actor = working(actor, project, context, allow_all=True)
    grounds = find_grounds(actor, question)
    shown = by_serial(actor, grounds.memories if is_configured() else grounds.excerpts, via="ask")
    [sentences] = consult(payer_of(actor), [inquiry_about(question, (), shown)]) if shown else [None]
    answer, cited = compose(grounds, shown, sentences)
    count_as_used(actor, cited)
    return answer


def by_serial(actor: Actor, serials: Sequence[int], *, via: str) -> dict[int, Memory]:
    return {serial: Memory(**fields) for serial, fields in shown_fields(actor, serials, via=via).items()}


def payer_of(actor: Actor) -> Payer:
    return Payer(actor.organization_id, actor.user_id)


def inquiry_about(question: str, earlier: Sequence[str], shown: Mapping[int, Memory]) -> Inquiry[Sentence]:
    return answering(question, earlier, [_for_model(memory) for memory in shown.values()])


def _for_model(memory: Memory) -> dict[str, str]:
    fields = {
        "text": memory.text,
        "said_by": _voice_of(memory),
        "said_on": f"{memory.stated_at.day} {memory.stated_at:%B %Y}",
        "caution": "a later memory disputes this" if memory.disputed_by else "",
    }
    return {name: value for name, value in fields.items() if value}


def _voice_of(memory: Memory) -> str:
    if memory.by_assistant:
        return "an assistant"
    speaker = "" if memory.speaker == "user" else memory.speaker
    return speaker or (memory.owner if memory.borrowed else "")


def compose(
    grounds: Grounds, shown: Mapping[int, Memory], sentences: Sequence[Sentence] | None
) -> tuple[Answer, dict[int, Memory]]:
    """The answer, and what it cites. `sentences` are the model's, about `shown`, if it gave any."""
    if sentences:
        serials = [list(shown)[sentence.number - 1] for sentence in sentences]
        cited = {serial: shown[serial] for serial in serials}
        marked = (f"{s.text} [{list(cited).index(serial) + 1}]" for s, serial in zip(sentences, serials, strict=True))
        written = Answer(
            answer=" ".join(marked),
            citations=list(cited.values()),
            confidence=grounds.confidence,
            answered_by=model_label(),
        )
        return written, cited
    # Where recall was unsure and the model finds no answer either, there is none.
    is_unanswered = sentences is not None and grounds.confidence != "strong"
    cited = {} if is_unanswered else {serial: shown[serial] for serial in grounds.excerpts if serial in shown}
    return excerpts_of(list(cited.values()), is_sure=grounds.confidence == "strong"), cited


def excerpts_of(memories: Sequence[Memory], *, is_sure: bool) -> Answer:
    if not memories:
        return Answer(answer=NOTHING_KNOWN, citations=[], confidence="none", answered_by=BY_EXCERPTS)
    lines = [f"{as_excerpt(memory)} [{number}]" for number, memory in enumerate(memories, start=1)]
    return Answer(
        answer="\n".join(lines if is_sure else [UNSURE, *lines]),
        citations=list(memories),
        confidence="strong" if is_sure else "weak",
        answered_by=BY_EXCERPTS,
    )


def as_excerpt(memory: Memory) -> str:
    label = ", ".join(filter(None, [_voice_of(memory), "since disputed" if memory.disputed_by else ""]))
    return f"({label}) {memory.text}" if label else memory.text


def count_as_used(actor: Actor, cited: Mapping[int, Memory]) -> None:
    own = [serial for serial, memory in cited.items() if not memory.borrowed]
    if not actor.overseer:
        record_use(own, close=own, relied_on=own)
