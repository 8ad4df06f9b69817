"""The optional arguments of the client's methods. None always means left out."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, Required, TypedDict

Time = datetime | str
Exposure = Literal["private", "context", "project"]
MemoryType = Literal["behavioral", "terminological", "procedural", "architectural", "episodic"]
Polarity = Literal["directive", "constraint", "none"]
Commitment = Literal["exploring", "leaning", "decided", "locked"]
Role = Literal["user", "assistant", "system", "developer", "tool"]
Ability = Literal["recall", "write", "share", "accept", "erase", "approve"]


class SessionOptions(TypedDict, total=False):
    project: str | None
    context: str | None
    subject: str | None
    timeout: float
    retries: int


class Place(TypedDict, total=False):
    project: str | None
    context: str | None


class Keeping(Place, total=False):
    exposure: Exposure | None


class Traits(Keeping, total=False):
    type: MemoryType | None
    polarity: Polarity | None
    commitment: Commitment | None
    tags: Sequence[str] | None
    metadata: Mapping[str, Any] | None


class Remembering(Traits, total=False):
    intent: str | None
    occurred_at: Time | None
    supersedes: str | None


class Note(Remembering, total=False):
    note: Required[str]


class Said(TypedDict):
    text: str
    id: NotRequired[str]
    at: NotRequired[Time]


class Message(Said):
    speaker: str
    role: NotRequired[Role]


class Observed(Said):
    role: Role
    speaker: NotRequired[str]


class Selecting(Place, total=False):
    limit: int | None
    tags: Sequence[str] | None
    type: MemoryType | None


class Recalling(Selecting, total=False):
    budget_tokens: int | None
    as_of: Time | None
    explain: bool | None


class MemoryFilters(Selecting, total=False):
    only_here: bool | None
    borrowed: bool | None
    exposure: Exposure | None
    source: str | None


class Target(Place, total=False):
    memory: str | None


class Granting(Target, total=False):
    pin_project: str | None
    pin_context: str | None
    expires_at: Time | None
    may_delegate: bool | None
    reason: str | None


class Lending(TypedDict, total=False):
    memories: Sequence[str] | None
    ttl_seconds: int | None


class Issuing(Place, total=False):
    abilities: Sequence[Ability] | None
    include_home: bool | None
    expires_at: Time | None
    agent: str | None
    service: bool | None


class Correcting(Place, total=False):
    commitment: Commitment | None
    occurred_at: Time | None
    keep_grants: bool | None


class InboxFilters(TypedDict, total=False):
    status: str | None
    kind: str | None
    sender: str | None
    project: str | None
    context: str | None
    sent: bool | None
    limit: int | None


class Landing(TypedDict, total=False):
    project: str | None
    context: str | None
    exposure: Exposure | None
    commitment: Commitment | None
    keep: Literal["newer", "older"] | None


class Choice(Landing, total=False):
    id: Required[str]
    note: str


class Saving(Keeping, total=False):
    id: str | None
    title: str | None
    instructs: bool | None
    if_version: int | None
