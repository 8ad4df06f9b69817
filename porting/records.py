"""What every format yields."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

CHOICES = {
    "type": ("behavioral", "terminological", "procedural", "architectural", "episodic"),
    "polarity": ("directive", "constraint", "none"),
    "commitment": ("exploring", "leaning", "decided", "locked"),
}


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    at: datetime | None = None
    # The file's id for it, which comes back in a memory's provenance.
    ref: str = ""
    # What it is known by in a later export, where its `ref` and time do not serve.
    identity: str = ""


@dataclass(frozen=True)
class Conversation:
    # The same in a later export, whatever it is called by then.
    identity: str
    assistant: str
    title: str
    messages: list[Message]
    where: str = ""
    began: datetime | None = None


@dataclass(frozen=True)
class Note:
    text: str
    at: datetime | None = None
    # What tells it apart from another note with the same words.
    identity: str = ""
    # Any of the `CHOICES`, tags, metadata, occurred_at and by_assistant. What is empty or no choice is ignored.
    traits: dict[str, Any] = field(default_factory=dict)
    retired: bool = False
    where: str = ""


@dataclass(frozen=True)
class Remark:
    """A line of the report. It outlives the memories, so it never quotes them.

    What is `left_out` is no memory by its nature, as a tool's output. What is `skipped` could not be read.
    """

    kind: Literal["left_out", "skipped", "repaired"]
    reason: str
    where: str = ""
    count: int = 1


Record = Conversation | Note | Remark
