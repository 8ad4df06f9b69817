"""A factory's notes as a file or a version, and back. Evidence-bound and repository notes never leave."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from uuid import UUID

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid, found
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.notes.notes import Reference
from actions.notes.showing import NoteWording
from notes.models import FactoryVersion, Layer, Origin, Scope
from notes.reading import Reading, Wording, read
from notes.rights import Rights
from notes.writing import Desk, clean, take_turn


class ExportedLayer(Reply):
    kind: Layer
    name: str
    notes: list[NoteWording]


class FactoryExport(Reply):
    layers: list[ExportedLayer]
    omitted: int


class SavedFactory(Reply):
    version: int
    notes: int
    omitted: int
    created_at: datetime


class RestoredFactory(Reply):
    written: int
    archived: int
    # Live notes that no export holds, and which were left as they are.
    kept: int
    # Notes for a worker that this factory lacks, or whose title a kept note has.
    skipped: int


@action(Ability.RECALL, writes=False)
def export_factory(actor: Actor, *, id: str, version: int | None = None) -> FactoryExport:
    """The notes of a factory and its workflows, crews and workers: as they are now, or as a version holds them."""
    rights = Rights(actor)
    factory = rights.readable(id, Layer.FACTORY)
    readings, omitted = _of_version(rights, factory, version) if version else _portable(rights, factory)
    return FactoryExport(
        layers=[
            ExportedLayer(
                kind=Layer(scope.kind),
                name=scope.name,
                notes=[NoteWording(**asdict(r.wording)) for r in readings if r.wording and r.note.scope_id == scope.id],
            )
            for scope in _layers(rights, factory)
        ],
        omitted=omitted,
    )


@action(Ability.APPROVE)
def save_factory_version(actor: Actor, *, id: str) -> SavedFactory:
    """Keep the factory's notes as they are now, to restore them later."""
    rights = take_turn(actor)
    factory = rights.editable(id, Layer.FACTORY)
    readings, omitted = _portable(rights, factory)
    version = FactoryVersion.objects.create(
        factory=factory,
        number=FactoryVersion.objects.filter(factory=factory).count() + 1,
        revisions=[reading.revision_id for reading in readings],
        omitted=omitted,
    )
    audit(actor, "factory.saved", factory.id, version=version.number)
    return _describe(version)


@action(Ability.RECALL, writes=False)
def list_factory_versions(
    actor: Actor, *, id: str, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[SavedFactory]:
    """A factory's versions, newest first."""
    factory = Rights(actor).readable(id, Layer.FACTORY)
    versions, next_cursor = newest_first([FactoryVersion.objects.filter(factory=factory)], cursor, limit)
    return Page[SavedFactory](results=[_describe(version) for version in versions], next=next_cursor)


@action(Ability.APPROVE, Ability.RECALL)
def restore_factory(
    actor: Actor, *, id: str, version: int | None = None, layers: Sequence[Reference] | None = None, omitted: int = 0
) -> RestoredFactory:
    """Make the notes those of a version, or of an export sent as the body. Notes that an export omits stay."""
    rights = take_turn(actor)
    factory = rights.editable(id, Layer.FACTORY)
    if (version is None) == (layers is None):
        raise Invalid("Send either a `version`, or an export with its `layers`.", field="layers")
    if layers is None:
        layers = export_factory(actor, id=id, version=version).model_dump()["layers"]
    counts, wanted = RestoredFactory(written=0, archived=0, kept=0, skipped=0), dict[Scope, list[Wording]]()
    for layer in layers or []:
        wordings = [clean(**note) for note in layer["notes"]]
        if scope := _place_for(factory, layer):
            wanted.setdefault(scope, []).extend(wordings)
        else:
            counts.skipped += len(wordings)
    for scope in dict.fromkeys([*_layers(rights, factory), *wanted]):
        _restore_layer(rights, scope, wanted.get(scope, []), Origin.RESTORED if version else Origin.UNKNOWN, counts)
    audit(actor, "factory.restored", factory.id, version=version, omitted=omitted)
    return counts


def _layers(rights: Rights, factory: Scope) -> list[Scope]:
    return [factory, *(scope for scope in rights.scopes.values() if scope.parent_id == factory.id)]


def _portable(rights: Rights, factory: Scope) -> tuple[list[Reading], int]:
    layers = _layers(rights, factory)
    ids = [*(scope.id for scope in layers), *(first for scope in layers for first in scope.repositories[:1])]
    readings = read(rights, scope__in=ids, archived=False)
    portable = [reading for reading in readings if reading.is_portable]
    return portable, len(readings) - len(portable)


def _of_version(rights: Rights, factory: Scope, number: int) -> tuple[list[Reading], int]:
    version = found(FactoryVersion.objects.filter(factory=factory, number=number).first(), "version")
    history = read(rights, scope__in=_layers(rights, factory), history=True)
    # A note that has gained evidence since is bound by it, with its past.
    bound: set[UUID] = {r.note.id for r in history if r.number == r.note.revision and not r.is_portable}
    held = {r.revision_id: r for r in history if r.is_portable and r.note.id not in bound}
    readings = [held[revision] for revision in version.revisions if revision in held]
    return readings, version.omitted + len(version.revisions) - len(readings)


def _place_for(factory: Scope, layer: Reference) -> Scope | None:
    if layer["kind"] == Layer.FACTORY:
        return factory
    name = " ".join(layer["name"].split())
    scope = factory.children.filter(kind=layer["kind"], name__iexact=name).first()
    if scope or layer["kind"] == Layer.WORKER:
        return scope
    return factory.children.create(kind=layer["kind"], name=name, workspace_id=factory.workspace_id)


def _restore_layer(
    rights: Rights, scope: Scope, wordings: Sequence[Wording], origin: Origin, counts: RestoredFactory
) -> None:
    desk, keys = Desk(rights, scope), {wording.key for wording in wordings}
    if len(keys) < len(wordings):
        raise Invalid("Two notes of one layer have the same title.", field="layers")
    for reading in read(rights, scope=scope, archived=False):
        if not (reading.wording and reading.is_portable):
            counts.kept += 1
        elif reading.wording.key not in keys:
            desk.set_archived(reading, True)
            counts.archived += 1
    for order, wording in enumerate(wordings, start=1):
        current = desk.titled.get(wording.key)
        if current and not current.is_portable:
            counts.skipped += 1
            continue
        is_same = current is not None and current.wording == wording
        note = current.note if current and is_same else desk.put(wording, origin)
        counts.written += not is_same
        note.order = order
        note.save(update_fields=["order"])


def _describe(version: FactoryVersion) -> SavedFactory:
    return SavedFactory(
        version=version.number, notes=len(version.revisions), omitted=version.omitted, created_at=version.created_at
    )
