"""One step of an import: what the archive's ids mean for this owner, here.

An id from an archive is only ever looked up among the owner's own rows, and a new row never keeps it.
"""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID
from zipfile import ZipFile

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor, Place
from accounts.models import AuditEvent
from accounts.sql import insert
from memories.models import Context, Exposure, Memory, Project, Source
from notes.models import Note
from notes.rights import Rights
from porting.archive.models import Arrival
from porting.archive.rows import Memory as MemoryRow
from porting.archive.rows import Row
from porting.archive.rows import Source as SourceRow
from porting.models import Import
from porting.records import Remark
from porting.tombstones import deleted_among
from recall.models import Turn
from sharing.models import ContextGrant, ProjectGrant
from suggestions.models import Item, Recap
from vault.keeping import PURGE
from vault.models import Holding

# The owner's events that show that something with this id has been here.
_TRACES = {
    "projects": ["project.deleted"],
    "contexts": ["context.deleted"],
    "sources": ["source.kept", "source.erased"],
    "inbox": ["recap.drafted", "recap.accepted", "recap.rejected"],
    "notes": ["note.deleted", "note.revised"],
    "vault": [PURGE],
}
_NARROWED = "It was made private, since you have shared the place that it joins."


class Skip(Exception):
    """This row is not taken. The message says why, and never quotes it."""


class Known(Exception):
    """This row, or the one that it belongs to, was here before this import."""


class Deleted(Exception):
    """This row, or one that it needs, has been deleted here."""


@dataclass
class Landing:
    run: Import
    archive: ZipFile
    member: str
    rows: Sequence[Row]
    # Counts the archive's rows, from the step's first.
    ordinal: int
    # For the report, once the step has worked.
    remarks: list[Remark] = field(default_factory=list)
    arriving: list[Arrival] = field(default_factory=list)
    considered: list[Memory] = field(default_factory=list)
    _found: dict[str, dict[UUID, Any]] = field(default_factory=dict)
    _traced: dict[str, set[UUID | None]] = field(default_factory=dict)

    @cached_property
    def actor(self) -> Actor:
        return self.run.actor

    @property
    def owner_id(self) -> UUID:
        return self.actor.user_id

    @cached_property
    def ids(self) -> set[UUID]:
        """Every id that the rows mention."""
        return set(_ids_in(list(self.rows)))

    @cached_property
    def deleted_texts(self) -> set[str]:
        return deleted_among(self.owner_id, [text for row in self.rows if (text := getattr(row, "text", ""))])

    def find(self, part: str, origin: UUID | None) -> Any:
        """The owner's row that this id means, if there is one."""
        if part not in self._found:
            local = {origin: self._local(part, origin) for origin in self.ids}
            stored = {row.id: row for row in self._own(part).filter(id__in=local.values())}
            self._found[part] = {origin: stored[id] for origin, id in local.items() if id in stored}
        return self._found[part].get(origin) if origin else None

    def need(self, part: str, origin: UUID) -> Any:
        if row := self.find(part, origin):
            return row
        if self.was_deleted(part, origin):
            raise Deleted
        raise Skip(f"It belongs to something in {part} that was not imported.")

    def parent(self, part: str, origin: UUID) -> Any:
        """A row that this import brought. What was here before stays as it is, and gains nothing."""
        row, arrival = self.need(part, origin), self._arrivals.get((part, origin))
        if not arrival or arrival.run_id != self.run.pk:
            raise Known
        return row

    def serials(self, origins: Iterable[UUID | None]) -> list[int]:
        return [memory.serial for origin in origins if (memory := self.find("memories", origin))]

    def serial(self, origin: UUID | None) -> int | None:
        return next(iter(self.serials([origin])), None)

    def require_new(self, part: str, origin: UUID) -> None:
        if self.find(part, origin):
            raise Known
        if self.was_deleted(part, origin):
            raise Deleted

    def was_deleted(self, part: str, origin: UUID) -> bool:
        """Ask it only of an id that `find` does not know."""
        if part not in self._traced:
            missing = [id for id in self.ids if (part, id) not in self._arrivals and not self.find(part, id)]
            events = AuditEvent.objects.filter(actor=self.owner_id, verb__in=_TRACES.get(part, []), subject__in=missing)
            self._traced[part] = set(events.values_list("subject", flat=True))
        return (part, origin) in self._arrivals or origin in self._traced[part]

    def new_id(self, part: str, origin: UUID) -> UUID:
        """The id of a new row. It sorts where the old one did."""
        return self.brought(part, origin, self.id_at(origin.int >> 80))

    def brought(self, part: str, origin: UUID, local: UUID) -> UUID:
        self.arriving.append(Arrival(owner_id=self.owner_id, part=part, origin=origin, local=local, run=self.run))
        return local

    def id_at(self, milliseconds: int) -> UUID:
        """Laid out as `accounts.ids` does: the time, the ordinal where that has a counter, and random bits."""
        self.ordinal += 1
        high, low = divmod(self.ordinal % 2**26, 2**14)
        time = max(0, min(milliseconds, milliseconds_of(timezone.now()) - 1))
        return UUID(int=time << 80 | 8 << 76 | high << 64 | 2 << 62 | low << 48 | secrets.randbits(48))

    def join(self, part: str, origin: UUID, local: UUID) -> None:
        self.arriving.append(Arrival(owner_id=self.owner_id, part=part, origin=origin, local=local))

    def save_arrivals(self) -> None:
        insert(self.arriving)

    def place_of(self, project: UUID | None, context: UUID | None) -> Place:
        """Nothing new enters a place of someone else's. It goes home."""
        site = self.need("contexts", context) if context else self.need("projects", project) if project else None
        return site.place if site and site.owner_id == self.owner_id else Place()

    def placing(self, row: SourceRow | MemoryRow) -> dict[str, Any]:
        """A new row's owner, place and exposure. No grant that the owner has made comes to reach it."""
        place, exposure = self.place_of(row.project, row.context), row.exposure
        reaching = {Exposure.PROJECT: {place.project, place.context}, Exposure.CONTEXT: {place.context}}
        if self._granted & reaching.get(exposure, set()):
            exposure = Exposure.PRIVATE
            if isinstance(row, MemoryRow):
                self.remark("repaired", _NARROWED)
        where = {"project_id": place.project, "context_id": place.context}
        return {"owner_id": self.owner_id, **where, "exposure": exposure}

    def remark(self, kind: Any, reason: str) -> None:
        self.remarks.append(Remark(kind, reason, self.member))

    @cached_property
    def _granted(self) -> set[UUID]:
        grants = (model.objects.filter(owner=self.owner_id) for model in (ProjectGrant, ContextGrant))
        return {place for given in grants for place in given.values_list("content_object", flat=True)}

    @cached_property
    def _arrivals(self) -> dict[tuple[str, UUID], Arrival]:
        arrivals = Arrival.objects.filter(owner=self.owner_id, origin__in=self.ids)
        return {(arrival.part, arrival.origin): arrival for arrival in arrivals}

    def _local(self, part: str, origin: UUID) -> UUID:
        return arrival.local if (arrival := self._arrivals.get((part, origin))) else origin

    def _own(self, part: str) -> QuerySet[Any]:
        me = self.owner_id
        sources = Source.objects.filter(owner=me)
        if part in ("projects", "contexts"):
            # With the places of others in which the owner keeps something, since an export names those too.
            places, column = (Project, "project") if part == "projects" else (Context, "context")
            here = places.objects.filter(id__in=[self._local(part, id) for id in self.ids])
            theirs = here.exclude(owner=me).values_list("id", flat=True)
            used = [place for place in theirs if sources.filter(**{column: place}).exists()]
            return here.filter(Q(owner=me) | Q(id__in=used))
        if part == "notes":
            rights = Rights(self.actor)
            return Note.objects.filter(scope__in=[id for id, scope in rights.scopes.items() if rights.reads(scope)])
        own: dict[str, QuerySet[Any]] = {
            "sources": sources.defer("text", "intent"),
            "memories": Memory.objects.filter(owner=me).only("id", "tier"),
            "inbox": Recap.objects.filter(recipient=me),
            "items": Item.objects.filter(recap__recipient=me).only("id"),
            "vault": Holding.objects.present().filter(owner=me),
            "turns": Turn.objects.filter(owner=me).only("id"),
        }
        return own[part]


def milliseconds_of(time: datetime) -> int:
    return int(time.timestamp() * 1000)


def _ids_in(value: Any) -> Iterable[UUID]:
    if isinstance(value, UUID):
        yield value
    elif isinstance(value, Row | list):
        inner: Sequence[Any] = list(vars(value).values()) if isinstance(value, Row) else value
        for each in inner:
            yield from _ids_in(each)
