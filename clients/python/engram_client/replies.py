"""The shapes of the API's replies. Ids are opaque, and times are RFC 3339."""

from typing import Any, Literal, NotRequired, TypedDict

from engram_client.options import Ability, Commitment, Exposure, MemoryType, Polarity


class Record(TypedDict):
    id: str
    created_at: str


class Provenance(TypedDict):
    source: str
    channel: str
    refs: list[str]
    token_label: str


class Memory(Record):
    text: str
    owner: str
    borrowed: bool
    project: str | None
    context: str | None
    exposure: Exposure
    status: str
    type: MemoryType
    polarity: Polarity
    commitment: Commitment
    entities: list[str]
    speaker: str | None
    occurred_at: str
    disputed_by: list[str]
    # Only on a hand-off's copy.
    snapshot: NotRequired[bool]
    # Only for the owner.
    importance: NotRequired[float]
    activation: NotRequired[float]
    tags: NotRequired[list[str]]
    metadata: NotRequired[dict[str, Any]]
    provenance: NotRequired[Provenance | None]


class Hit(Memory):
    score: float
    signals: NotRequired[dict[str, float]]


class Recalled(TypedDict):
    confidence: Literal["strong", "weak", "none"]
    results: list[Hit]


class Source(Record):
    status: Literal["pending", "ready", "failed"]
    error: str | None
    channel: str
    project: str | None
    context: str | None
    exposure: Exposure
    visible_to: list[str]
    passages: int


class Kept(TypedDict):
    memories: list[Memory]
    conflicts: list[Memory]
    visible_to: list[str]
    # Only if the server left the note to a worker: its source's id, with no memories yet.
    pending: NotRequired[str]


class VaultCopy(TypedDict):
    cid: str
    owner: str


class Erased(TypedDict):
    erased: int
    remaining_sources: list[Source]
    remaining_copies: NotRequired[list[VaultCopy]]


class Project(Record):
    name: str
    owner: str
    remote: str | None
    folders: list[str]
    default_exposure: Literal["narrowest", "project"]


class Context(Record):
    name: str
    owner: str
    project: str | None
    closed_at: str | None


class Transfer(Record):
    project: str
    owner: str
    to: str


class Grant(Record):
    to: str
    grantor: str
    owner: str
    grain: Literal["memory", "context", "project"]
    target: str
    memory: str | None
    context: str | None
    project: str | None
    pin_project: str | None
    pin_context: str | None
    expires_at: str | None
    may_delegate: bool
    parent: str | None
    reason: str


class Granted(TypedDict):
    grants: list[Grant]


class Preview(TypedDict):
    reached: int
    held_back: int
    reached_memories: list[Memory]
    held_back_memories: list[Memory]


class Audience(TypedDict):
    visible_to: list[str]
    grants: list[Grant]
    handoffs: list[str]


class Read(TypedDict):
    id: str
    reader: str
    memories: list[str]
    via: str
    at: str


class HandOff(Record):
    sender: str
    to: str
    context: str | None
    memories: list[str]
    expires_at: str


class Task(Record):
    name: str
    status: Literal["open", "done", "closed"]
    creator: str
    agent: str
    context: str
    project: str | None
    expires_at: str
    # The inbox entry that holds what the sub-agent suggested.
    recap: str | None
    result: NotRequired[str | None]


class NewTask(Task):
    token: str


class Agent(Record):
    name: str
    status: str
    responsible: str
    parent: str | None
    task: str | None


class NewAgent(Agent):
    token: str


class Token(Record):
    user: str
    label: str
    abilities: list[Ability]
    project: str | None
    context: str | None
    expires_at: str | None
    last_used_at: str | None


class NewToken(Token):
    token: str


class User(TypedDict):
    id: str
    name: str
    kind: str
    status: str
    admin: bool
    responsible: str | None


class Identity(User):
    organization: str
    abilities: list[Ability]
    token_label: str
    bound_project: str | None
    bound_context: str | None


class Invitation(TypedDict):
    id: str
    name: str
    admin: bool
    expires_at: str


class NewInvitation(Invitation):
    url: str


class Brief(TypedDict):
    # Exactly what to put in a prompt. The lists hold the same entries, for programs.
    text: str
    directives: list[Memory]
    constraints: list[Memory]
    knowledge: list[Memory]
    borrowed: list[Memory]
    notes: list[dict[str, Any]]
    omitted: int


class Checked(TypedDict):
    verdict: Literal["supported", "contradicted", "unknown"]
    evidence: list[Memory]


class Change(TypedDict):
    event: str
    status: str
    at: str


class History(TypedDict):
    results: list[Change]
    versions: list[Memory]


class Item(TypedDict):
    id: str
    action: str
    status: str
    note: str
    # Only for the recipient.
    about: NotRequired[list[Memory]]
    memories: NotRequired[list[Memory]]


class Recap(Record):
    kind: str
    status: str
    title: str
    sender: str | None
    to: str
    project: str | None
    context: str | None
    items: list[Item]
    item_count: int


class Reflected(Recap):
    conflicts: list[Memory]
    visible_to: list[str]


class Accepted(TypedDict):
    memories: list[Memory]
    conflicts: list[Memory]
    visible_to: list[str]
    recap: Recap


class Answer(TypedDict):
    # [1] stands for the first citation, and so on.
    answer: str
    citations: list[Memory]
    confidence: Literal["strong", "weak", "none"]
    answered_by: str


class Saved(Source):
    cid: str
    version: int


class Artifact(Saved):
    title: str
    format: str
    size: int


class ScopedNote(TypedDict):
    id: str
    title: str
    # None while the wording is withheld.
    body: str | None
    purpose: str | None
