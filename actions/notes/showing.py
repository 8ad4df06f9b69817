"""How notes and their scopes are shown."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from accounts.errors import Invalid, found
from accounts.ids import require_id
from actions.base import Reply
from actions.naming import user_names
from memories.credentials import holds_credential
from notes.evidence import State
from notes.models import Layer, Origin, PackVersion, Purpose, Scope
from notes.reading import Reading, Withheld, read
from notes.rights import Rights


class ScopeName(Reply):
    id: UUID
    kind: Layer
    name: str


class NoteEvidence(Reply):
    id: str
    kind: str
    state: State
    attached_by: str | None


class ScopedNote(Reply):
    id: UUID
    scope: ScopeName
    # While the wording is withheld, the title is a stand-in and there is no body or purpose.
    title: str
    body: str | None
    purpose: Purpose | None
    withheld: Withheld | None
    order: int
    archived: bool
    revision: int
    origin: Origin
    pack: str | None
    approver: str | None
    created_at: datetime
    evidence: list[NoteEvidence]
    likely_secret: bool
    editable: bool
    reviewable: bool


class NoteWording(Reply):
    title: str
    body: str
    purpose: Purpose


def name_scope(scope: Scope) -> ScopeName:
    return ScopeName(id=scope.id, kind=Layer(scope.kind), name=scope.name)


def find_note(rights: Rights, note_id: str | UUID, *, reviewing: bool = False) -> Reading:
    return found(next(iter(read(rights, id=require_id(note_id, "note"), reviewing=reviewing)), None), "note")


def describe_note(rights: Rights, note_id: str | UUID) -> ScopedNote:
    return describe_notes(rights, [find_note(rights, note_id)])[0]


def describe_notes(rights: Rights, readings: Sequence[Reading]) -> list[ScopedNote]:
    holders = [UUID(item["holder"]) for reading in readings for item, _ in reading.evidence]
    people = user_names([*holders, *(reading.approver_id for reading in readings)])
    versions = PackVersion.objects.filter(id__in=[r.note.pack_id for r in readings if r.note.pack_id]).defer("notes")
    packs: dict[UUID | None, str] = {version.id: f"{version.name} v{version.number}" for version in versions}
    return [
        ScopedNote(
            id=reading.note.id,
            scope=name_scope(reading.note.scope),
            title=reading.title,
            body=reading.wording.body if reading.wording else None,
            purpose=Purpose(reading.wording.purpose) if reading.wording else None,
            withheld=reading.withheld,
            order=reading.note.order,
            archived=reading.note.archived,
            revision=reading.number,
            origin=Origin(reading.origin),
            pack=packs.get(reading.note.pack_id),
            approver=people.get(reading.approver_id),
            created_at=reading.created_at,
            evidence=[
                NoteEvidence(
                    id=item["id"], kind=item["kind"], state=state, attached_by=people.get(UUID(item["holder"]))
                )
                for item, state in reading.evidence
            ],
            likely_secret=bool(reading.wording and holds_credential(f"{reading.title}\n{reading.wording.body}")),
            editable=rights.edits(reading.note.scope),
            reviewable=reading.reviewable,
        )
        for reading in readings
    ]


Listed = TypeVar("Listed")


def in_pages(items: Sequence[Listed], cursor: str | None, limit: int) -> tuple[list[Listed], str | None]:
    """One page of a list that has an order of its own, and the cursor of the next."""
    if cursor and not (cursor.isascii() and cursor.isdecimal() and len(cursor) <= 9):
        raise Invalid("Pass the cursor as the previous page gave it.", field="cursor")
    start = int(cursor or 0)
    return list(items[start : start + limit]), str(start + limit) if start + limit < len(items) else None
