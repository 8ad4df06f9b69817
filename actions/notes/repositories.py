"""Connecting repositories, whose notes every coding session in them reads."""

from collections.abc import Sequence

from accounts.actor import Ability, Actor
from accounts.audit import audit
from actions.base import Reply, action
from actions.notes.notes import ImportedNotes, Reference, import_files
from actions.notes.scopes import NoteScope, describe_scope, save_scope
from notes.models import Layer, Scope
from notes.repositories import identify, name_of
from notes.writing import Desk, take_turn


class ConnectedRepository(Reply):
    repository: NoteScope
    imported: ImportedNotes


@action(Ability.WRITE, Ability.RECALL)
def connect_repository(
    actor: Actor,
    *,
    remote: str,
    provider: str | None = None,
    remote_id: str | None = None,
    files: Sequence[Reference] = (),
) -> ConnectedRepository:
    """As an admin, connect a repository with a default workflow, and read rule files into its notes.

    Without `approve`, only a new repository can be connected, and nobody reads its notes until a person approves it.
    """
    actor.require_admin()
    rights = take_turn(actor)
    repository = Scope.objects.filter(kind=Layer.REPOSITORY, name=name_of(remote)).first()
    if repository:
        actor.require(Ability.APPROVE)
    repository = repository or Scope(kind=Layer.REPOSITORY)
    repository.approved = Ability.APPROVE in actor.abilities
    identify(repository, remote, provider, remote_id)
    repository.save()
    Scope.objects.get_or_create(
        kind=Layer.WORKFLOW, parent=repository, defaults={"name": "default", "repositories": [repository.id]}
    )
    imported = import_files(Desk(rights, repository), files)
    audit(actor, "repository.connected", repository.id, approved=repository.approved)
    return ConnectedRepository(repository=describe_scope(actor, repository.id), imported=imported)


@action(Ability.APPROVE)
def update_repository(
    actor: Actor,
    *,
    id: str,
    approved: bool | None = None,
    remote: str | None = None,
    provider: str | None = None,
    remote_id: str | None = None,
) -> NoteScope:
    """Approve or suspend a connection, or change its identity, which withholds its notes until a new review."""
    repository = take_turn(actor).editable(id, Layer.REPOSITORY)
    identify(repository, remote, provider, remote_id)
    repository.approved = repository.approved if approved is None else approved
    save_scope(repository)
    audit(actor, "repository.changed", repository.id, approved=repository.approved)
    return describe_scope(actor, repository.id)
