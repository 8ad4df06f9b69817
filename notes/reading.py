"""`read` is the only statement of who may read which wording, and the only reader of revisions."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db.models import F

from notes.evidence import Evidence, Present, State, look_up, state_of
from notes.models import Layer, Note, Revision, Scope
from notes.rights import Rights


class Withheld(StrEnum):
    EVIDENCE_LOST = "evidence_lost"
    REPOSITORY_CHANGED = "repository_changed"
    SOURCE_CHANGED = "source_changed"


@dataclass(frozen=True)
class Wording:
    title: str
    body: str
    purpose: str

    @property
    def key(self) -> str:
        """Titles that differ only in case, spacing or Unicode form are the same title."""
        return " ".join(unicodedata.normalize("NFKC", self.title).casefold().split())

    @property
    def size(self) -> int:
        return len(self.title) + len(self.body)


@dataclass(frozen=True)
class Reading:
    """One revision of a note, as far as the caller may know it."""

    note: Note
    revision_id: UUID
    number: int
    origin: str
    approver_id: UUID | None
    created_at: datetime
    evidence: list[tuple[Evidence, State]]
    withheld: Withheld | None
    # Whether the caller could give it the new review that it needs.
    reviewable: bool
    wording: Wording | None

    @property
    def title(self) -> str:
        return self.wording.title if self.wording else f"Withheld note {self.note.id.hex[-6:]}"

    @property
    def is_portable(self) -> bool:
        """Whether it may enter a pack, a factory version or a file."""
        return bool(self.wording) and not self.evidence and self.note.scope.kind != Layer.REPOSITORY


def read(rights: Rights, *, history: bool = False, reviewing: bool = False, **where: Any) -> list[Reading]:
    """The matching notes that the caller may know of, in order, with the wording of those that are not withheld.

    With `history`, every revision, newest first. With `reviewing`, also the wording that the caller could review anew:
    that is for carrying it into the next revision, and never for showing.
    """
    revisions = Revision.objects.filter(**{f"note__{name}": value for name, value in where.items()})
    revisions = revisions.select_related("note__scope__parent").order_by("note__order", "note", "-number")
    if not history:
        revisions = revisions.filter(number=F("note__revision"))
    rows = [revision for revision in revisions if rights.reads(revision.note.scope)]
    present = look_up({evidence["id"] for revision in rows for evidence in revision.evidence})

    readings = []
    of_note: dict[UUID, Withheld | None] = {}
    for revision in rows:
        scope = revision.note.scope
        evidence = [(item, state_of(item, present.get(item["id"]), scope)) for item in revision.evidence]
        is_current = revision.number == revision.note.revision
        own = _withheld(revision, {state for _, state in evidence}, is_current)
        # What withholds a note withholds its past too.
        withheld = of_note.setdefault(revision.note_id, own) or own
        reviewable = bool(withheld) and is_current and _may_review(rights, scope, evidence, present)
        shown = not withheld or (reviewing and reviewable)
        readings.append(
            Reading(
                note=revision.note,
                revision_id=revision.id,
                number=revision.number,
                origin=revision.origin,
                approver_id=revision.approver_id,
                created_at=revision.created_at,
                evidence=evidence,
                withheld=withheld,
                reviewable=reviewable,
                wording=Wording(revision.title, revision.body, revision.purpose) if shown else None,
            )
        )
    return readings


def _withheld(revision: Revision, states: set[State], is_current: bool) -> Withheld | None:
    scope = revision.note.scope
    if "lost" in states:
        return Withheld.EVIDENCE_LOST
    if scope.kind == Layer.REPOSITORY and (not revision.pin or revision.pin != scope.identity):
        return Withheld.REPOSITORY_CHANGED
    # A past revision rightly rests on what its source said then.
    return Withheld.SOURCE_CHANGED if is_current and "changed" in states else None


def _may_review(
    rights: Rights, scope: Scope, evidence: Sequence[tuple[Evidence, State]], present: dict[str, Present]
) -> bool:
    return rights.edits(scope) and all(
        state == "intact" or (state == "changed" and present[item["id"]].serves(scope, rights.actor.user_id))
        for item, state in evidence
    )


def in_use(rights: Rights, scopes: Iterable[Scope]) -> list[tuple[Reading, Wording]]:
    """The notes that guide. A withheld one takes no room, holds no title and overrides nothing."""
    readings = read(rights, scope__in=[scope.id for scope in scopes], archived=False)
    return [(reading, reading.wording) for reading in readings if reading.wording]
