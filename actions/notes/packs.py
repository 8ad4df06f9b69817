"""Packs: reviewed notes, published for the organization's workspaces to install."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from uuid import UUID

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import user_names
from actions.notes.showing import NoteWording, ScopeName, find_note, name_scope
from notes.models import Installation, Layer, Origin, PackVersion
from notes.reading import Wording, read
from notes.rights import Rights
from notes.writing import Desk, take_turn


class Pack(Reply):
    # That of this version.
    id: UUID
    name: str
    version: int
    description: str
    publisher: str | None
    notes: list[NoteWording]
    installed_in: list[ScopeName]
    created_at: datetime


class InstalledPack(Reply):
    added: int
    # The workspace has notes with these titles, which stay as they are.
    skipped: list[str]


class UninstalledPack(Reply):
    archived: int
    kept: int


@action(Ability.APPROVE, Ability.RECALL)
def publish_pack(actor: Actor, *, name: str, notes: Sequence[str], description: str = "") -> Pack:
    """Publish notes that you edit as the next version of a pack, for every member to see. No guidance changes."""
    rights = take_turn(actor)
    wordings = [_publishable(rights, note_id) for note_id in dict.fromkeys(notes)]
    if len({wording.key for wording in wordings}) < len(wordings):
        raise Invalid("Two of these notes have the same title.", field="notes")
    versions = list(PackVersion.objects.filter(name__iexact=name).defer("notes").order_by("number"))
    if versions and not (actor.is_admin or versions[0].publisher_id == actor.user_id):
        raise Forbidden("Only its first publisher, or an admin, adds versions to a pack.", code="not_the_publisher")
    version = PackVersion.objects.create(
        name=versions[0].name if versions else name,
        number=len(versions) + 1,
        description=description,
        notes=[asdict(wording) for wording in wordings],
        publisher_id=actor.user_id,
    )
    audit(actor, "pack.published", version.id, notes=len(wordings))
    return _describe(rights, [version])[0]


@action(Ability.RECALL, writes=False)
def list_packs(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Pack]:
    """Every published version, newest first. Packs are for people to browse."""
    rights = Rights(actor)
    packs = PackVersion.objects.all() if rights.in_person else PackVersion.objects.none()
    versions, next_cursor = newest_first([packs], cursor, limit)
    return Page[Pack](results=_describe(rights, versions), next=next_cursor)


@action(Ability.APPROVE, Ability.RECALL)
def install_pack(actor: Actor, *, id: str, workspace: str) -> InstalledPack:
    """Add one version's notes to a workspace, as its own. No note that is there is overwritten."""
    desk, _, version = _open(actor, id, workspace)
    if not Installation.objects.get_or_create(workspace=desk.scope, pack=version)[1]:
        raise Conflict("This version is installed there.", code="installed")
    wordings = [Wording(**note) for note in version.notes]
    added = [desk.add(wording, Origin.PACK, pack=version) for wording in wordings if wording.key not in desk.titled]
    audit(actor, "pack.installed", version.id, workspace=str(desk.scope.id))
    return InstalledPack(added=len(added), skipped=[w.title for w in wordings if w.key in desk.titled])


@action(Ability.APPROVE)
def uninstall_pack(actor: Actor, *, id: str, workspace: str) -> UninstalledPack:
    """Archive the notes that this version added and nobody has edited. The edited ones stay."""
    desk, rights, version = _open(actor, id, workspace)
    found(Installation.objects.filter(workspace=desk.scope, pack=version).first(), "installation").delete()
    readings = read(rights, scope=desk.scope, pack=version, archived=False)
    unchanged = [reading for reading in readings if reading.number == 1]
    for reading in unchanged:
        desk.set_archived(reading, True)
    audit(actor, "pack.uninstalled", version.id, workspace=str(desk.scope.id))
    return UninstalledPack(archived=len(unchanged), kept=len(readings) - len(unchanged))


def _open(actor: Actor, version_id: str, workspace: str) -> tuple[Desk, Rights, PackVersion]:
    rights = take_turn(actor)
    desk = Desk(rights, rights.find(workspace, Layer.WORKSPACE))
    return desk, rights, found(PackVersion.objects.filter(id=require_id(version_id, "pack")).first(), "pack")


def _publishable(rights: Rights, note_id: str) -> Wording:
    reading = find_note(rights, note_id)
    rights.require_editor(reading.note.scope)
    if not (reading.wording and reading.is_portable):
        raise Invalid(f"'{reading.title}' has evidence or a repository, so no pack can hold it.", code="not_portable")
    if reading.origin == Origin.UNKNOWN or reading.note.archived:
        raise Invalid(f"'{reading.title}' is archived, or has not been reviewed.", code="not_reviewed")
    return reading.wording


def _describe(rights: Rights, versions: Sequence[PackVersion]) -> list[Pack]:
    people = user_names(version.publisher_id for version in versions)
    installed = list(Installation.objects.filter(pack__in=versions).select_related("workspace"))
    return [
        Pack(
            id=version.id,
            name=version.name,
            version=version.number,
            description=version.description,
            publisher=people.get(version.publisher_id),
            notes=[NoteWording(**note) for note in version.notes],
            installed_in=[
                name_scope(row.workspace)
                for row in installed
                if row.pack_id == version.id and rights.reads(row.workspace)
            ],
            created_at=version.created_at,
        )
        for version in versions
    ]
