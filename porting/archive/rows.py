"""The archive's rows. An export writes these fields in this order, and an import takes nothing that does not fit.

Every id is the id of another row of the archive. No row names a user.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from memories import models
from memories.artifacts.readers.formats import Format
from notes.models import MAX_TITLE, Layer, Purpose
from recall.models import Turn as StoredTurn
from suggestions import models as inbox
from vault.policies import MOST_DAYS, MOST_REPLICAS

_MOST_TEXT = 2_000_000


def _plausible(time: datetime) -> datetime:
    if not 2 <= time.year <= 9998:
        raise ValueError("the year is out of range")
    return time.astimezone(UTC)


def _spelled_time(text: str) -> str:
    if text:
        _plausible(time := datetime.fromisoformat(text))
        if not time.tzinfo:
            raise ValueError("the time has no offset")
    return text


Time = Annotated[AwareDatetime, AfterValidator(_plausible)]
# It keeps its writer's offset, which decides what "yesterday" means.
SpelledTime = Annotated[str, Field(max_length=40), AfterValidator(_spelled_time)]
Name = Annotated[str, Field(max_length=200)]
Label = Annotated[str, Field(max_length=100)]
Text = Annotated[str, Field(max_length=_MOST_TEXT)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Hash = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Share = Annotated[float, Field(ge=0, le=1)]
Names = Annotated[list[Annotated[str, Field(max_length=2000)]], Field(max_length=1000)]
Ids = Annotated[list[UUID], Field(max_length=10_000)]
Trace = tuple[Annotated[float, Field(ge=0, le=10**10)], Annotated[float, Field(gt=0, le=10**12)]]


class Row(BaseModel):
    model_config = ConfigDict(use_enum_values=True)


class Placed(Row):
    id: UUID
    project: UUID | None
    context: UUID | None


class Project(Row):
    id: UUID
    name: Annotated[Label, Field(min_length=1)]
    remote: Annotated[str, Field(max_length=500)]
    folders: Annotated[list[Annotated[str, Field(max_length=600)]], Field(max_length=1000)]
    default_exposure: Literal["narrowest", "project"]
    created_at: Time


class Context(Row):
    id: UUID
    project: UUID | None
    name: Annotated[Name, Field(min_length=1)]
    closed_at: Time | None
    created_at: Time


class Options(Row):
    """What a caller said about the memories to come. Only those that were given are written."""

    type: models.Memory.Type = models.Memory.Type.EPISODIC
    polarity: models.Memory.Polarity = models.Memory.Polarity.NONE
    commitment: models.Memory.Commitment = models.Memory.Commitment.LEANING
    tags: Names = []
    metadata: dict[str, Any] = {}
    intent: Text = ""
    occurred_at: SpelledTime = ""
    said_at: SpelledTime = ""
    suggested_at: SpelledTime = ""
    instructs: bool = False
    pinned: bool = False
    by_assistant: bool = False
    drafted_by: Annotated[str, Field(max_length=40)] = ""
    imported: Name = Field("", alias="import")

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, by_alias=True)


class Artifact(Row):
    title: Name
    has_given_title: bool
    path: Annotated[str, Field(max_length=4096)]
    first_passage: Count


class Source(Placed):
    channel: models.Channel
    tier: Literal["lasting", "working"]
    exposure: models.Exposure
    token_label: Label
    text: Text
    intent: Text
    options: Options
    artifact: Artifact | None
    status: models.Source.Status
    error: Text
    passages: Count
    passages_derived: Count
    created_at: Time


class Message(Row):
    source: UUID
    position: Count
    ref: Name
    speaker: Name
    by_assistant: bool
    at: SpelledTime
    text: Text
    fingerprint: Hash


class Version(Row):
    artifact: UUID
    number: Annotated[Count, Field(ge=1)]
    filename: Annotated[str, Field(max_length=255)]
    format: Format
    cid: str
    size: Count
    pages: Count
    pages_without_text: Count
    text: str
    created_at: Time


class Citation(Row):
    version: Count
    title: Name
    page: Count | None
    heading: Text | None
    quote: Text


class Provenance(Row):
    source: UUID
    ref: Name
    passage: Count
    start: Count
    end: Count
    deriver: Annotated[str, Field(max_length=40)]
    citation: Citation | None


class Strength(Row):
    traces: Annotated[list[Trace], Field(min_length=1, max_length=100)]
    uses: Count
    last_used_at: Time | None
    nudged_at: Time | None
    faulted_at: Time | None
    fades_at: Time


class Transition(Row):
    event: models.Transition.Event
    status: models.Memory.Status
    importance: Share
    activation: Share
    at: Time
    effective_at: Time


class Memory(Placed):
    text: Annotated[str, Field(min_length=1, max_length=100_000)]
    status: models.Memory.Status
    tier: Literal["lasting", "working"]
    exposure: models.Exposure
    channel: models.Channel
    type: models.Memory.Type
    polarity: models.Memory.Polarity
    commitment: models.Memory.Commitment
    importance: Share
    instructs: bool
    by_assistant: bool
    speaker: Name
    position: Count | None
    stated_at: Time
    occurred_at: Time
    created_at: Time
    entities: Names
    periods: Annotated[list[tuple[Time, Time]], Field(max_length=1000)]
    tags: Names
    metadata: dict[str, Any]
    fingerprint: Hash | None
    # Whether consolidation or reflection has been through it.
    considered: bool
    provenance: list[Provenance]
    strength: Strength | None
    history: list[Transition]


class Link(Row):
    memory: UUID
    superseded_by: UUID | None
    promoted_to: UUID | None
    copy_of: UUID | None
    disputed_by: Ids


class Correction(Row):
    source: UUID
    supersedes: UUID


class Excerpt(Row):
    artifact: UUID
    number: Count
    fingerprint: Hash
    sentences: list[Hash]
    mined: Count
    retired: Ids


class Alias(Row):
    name: Text
    name_from: UUID
    alias: Text
    alias_from: UUID


class Recap(Placed):
    kind: inbox.Recap.Kind
    status: inbox.Recap.Status
    title: Name
    # Only words: the sender's name and its token's label.
    sender: Label
    created_at: Time


class Shown(Row):
    names: Names = []
    memories: Count = 0
    article: UUID | None = None


class Tagged(Row):
    memory: UUID
    tags: Names


# The inbox's actions that are exported: how many memories each is about, and how many names it shows.
ACTIONS = {
    "keep": (range(10_001), 0),
    "supersede": (range(2, 3), 0),
    "merge": (range(2, 3), 0),
    "alias": (range(2, 3), 2),
    "stale": (range(1, 2), 0),
    "unrecalled": (range(1, 2), 0),
    "promote": (range(1, 10_001), 0),
    "article": (range(1, 10_001), 1),
    "connect": (range(1, 10_001), 1),
}


class Item(Row):
    id: UUID
    recap: UUID
    action: str
    status: inbox.Item.Status
    text: Text
    evidence: Text
    section: Annotated[str, Field(max_length=40)]
    likely_secret: bool
    options: Options
    shown: Shown | None
    about: Ids
    made: Ids
    # What accepting it did, which undoing takes back.
    retired: UUID | None
    tagged: list[Tagged]
    source: UUID | None
    decided_at: Time | None

    @model_validator(mode="after")
    def _fits_its_action(self) -> "Item":
        memories, names = ACTIONS.get(self.action, (range(0), 0))
        if len(self.about) not in memories or len(self.shown.names if self.shown else []) != names:
            raise ValueError("it does not fit its action")
        return self


class Turn(Row):
    id: UUID
    context: UUID
    source: UUID | None
    kind: StoredTurn.Kind
    confidence: Literal["strong", "weak", "none"]
    cites: Ids
    built_on: Ids
    answer: Text
    answered_by: Annotated[str, Field(max_length=40)]
    pinned: bool
    created_at: Time


class Wording(Row):
    title: Annotated[str, Field(max_length=MAX_TITLE)]
    body: Text
    purpose: Purpose


class Note(Row):
    id: UUID
    layer: Layer
    # The names of the scope and of those around it, outermost first.
    scope: Names
    archived: bool
    # Oldest first.
    revisions: Annotated[list[Wording], Field(min_length=1, max_length=1000)]


class VaultObject(Row):
    id: UUID
    name: Annotated[str, Field(max_length=255)]
    cid: str
    size: Annotated[int, Field(ge=0)]
    priority: Literal["critical", "standard", "temporary", "ephemeral"]
    replication: Annotated[int, Field(ge=1, le=MOST_REPLICAS)]
    ttl_days: Annotated[int, Field(ge=1, le=MOST_DAYS)]
    encrypt: bool
    # The memories and artifacts that it is a copy of.
    origins: Ids


# In the order of an import: each part refers only to those above it.
PARTS: dict[str, type[Row]] = {
    "projects": Project,
    "contexts": Context,
    "sources": Source,
    "messages": Message,
    "versions": Version,
    "memories": Memory,
    "links": Link,
    "corrections": Correction,
    "excerpts": Excerpt,
    "aliases": Alias,
    "inbox": Recap,
    "items": Item,
    "turns": Turn,
    "notes": Note,
    "vault": VaultObject,
}
