"""The benchmarks' data sets as typed records, and recall@k.

Only the standard library is imported, so that the peers' environments can load this module too.
"""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

DATA_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"
LOCOMO_PATH = DATA_FOLDER / "locomo10.json"
NOTES_PATH = DATA_FOLDER / "engineering-notes.json"

# Ranking weights may be fitted on this many leading LoCoMo conversations; the rest are held out.
FITTED_CONVERSATIONS = 5
# Category 5 is left out: its questions are adversarial and have no answer in the conversation.
CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
BURST_GAP = timedelta(seconds=7)


@dataclass(frozen=True)
class Message:
    id: str
    speaker: str
    text: str
    at: datetime
    session: int


@dataclass(frozen=True)
class Question:
    text: str
    kind: str
    evidence: frozenset[str]  # ids of the messages or facts that answer it; empty if nothing does


@dataclass(frozen=True)
class Conversation:
    name: str
    held_out: bool
    messages: tuple[Message, ...]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Notes:
    facts: dict[str, str]  # text by id
    questions: tuple[Question, ...]
    unanswerable: tuple[Question, ...]


def load_locomo(path: Path = LOCOMO_PATH) -> list[Conversation]:
    entries = json.loads(path.read_bytes())
    return [_conversation(entry, held_out=index >= FITTED_CONVERSATIONS) for index, entry in enumerate(entries)]


def load_notes(path: Path = NOTES_PATH) -> Notes:
    data = json.loads(path.read_bytes())
    return Notes(
        facts={fact["id"]: fact["text"] for fact in data["facts"]},
        questions=tuple(Question(q["query"], q["kind"], frozenset(q["answers"])) for q in data["questions"]),
        unanswerable=tuple(Question(q["query"], q["kind"], frozenset()) for q in data["unanswerable"]),
    )


def sample(conversations: Sequence[Conversation], numbers: Collection[int], every: int) -> list[Conversation]:
    """The conversations with these numbers, counted from 1, each with every Nth of its questions."""
    return [
        replace(conversation, questions=conversation.questions[::every])
        for number, conversation in enumerate(conversations, start=1)
        if number in numbers
    ]


def recall_at(k: int, returned: Sequence[str], evidence: Collection[str]) -> float:
    """The share of the evidence that is among the first k ids returned."""
    return len(set(returned[:k]).intersection(evidence)) / len(evidence)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+", text.strip()) if sentence]


def as_bursts(messages: Iterable[Message]) -> list[Message]:
    """The same talk as people type it in a messenger: a sentence a message, each with a time of its own."""
    bursts: list[Message] = []
    for message in messages:
        for number, sentence in enumerate(sentences(message.text)):
            same_session = bool(bursts) and bursts[-1].session == message.session
            at = bursts[-1].at + BURST_GAP if same_session else message.at
            bursts.append(replace(message, id=f"{message.id}/{number}", text=sentence, at=at))
    return bursts


def whole_message_id(burst_id: str) -> str:
    """The id of the message that a burst was cut from; any other id is returned as it is."""
    return burst_id.partition("/")[0]


def _conversation(record: dict[str, Any], *, held_out: bool) -> Conversation:
    messages = _messages(record["conversation"])
    known = {message.id for message in messages}
    questions = (_question(entry, known) for entry in record["qa"] if entry["category"] in CATEGORIES)
    return Conversation(record["sample_id"], held_out, messages, tuple(q for q in questions if q.evidence))


def _messages(talk: dict[str, Any]) -> tuple[Message, ...]:
    sessions = sorted(int(key.removeprefix("session_")) for key in talk if re.fullmatch(r"session_\d+", key))
    return tuple(
        Message(turn["dia_id"], turn["speaker"], _text(turn), _time(talk[f"session_{session}_date_time"]), session)
        for session in sessions
        for turn in talk[f"session_{session}"]
    )


def _text(turn: dict[str, str]) -> str:
    caption = turn.get("blip_caption")
    return f"{turn['text']} [image: {caption}]" if caption else turn["text"]


def _time(written: str) -> datetime:
    return datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)


def _question(entry: dict[str, Any], known: set[str]) -> Question:
    # A few labels hold several ids in one string, and a few name a message that does not exist.
    cited = re.findall(r"D\d+:\d+", " ".join(entry["evidence"]))
    return Question(entry["question"], CATEGORIES[entry["category"]], frozenset(known.intersection(cited)))
