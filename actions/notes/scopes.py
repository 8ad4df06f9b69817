"""Workspaces and what is in them."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Count, Q

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid
from accounts.ids import parse_id
from accounts.users import find_user
from actions.base import PAGE_SIZE, Page, action
from actions.notes.showing import ScopeName, in_pages, name_scope
from memories.erasure import forget_replies
from notes.models import Layer, Membership, Note, Proposal, Scope
from notes.rights import ROLES, Rights, Role, permission_of
from notes.writing import erase, take_turn

_PARENTS: dict[str, str] = {
    Layer.FACTORY: Layer.WORKSPACE,
    Layer.WORKFLOW: Layer.FACTORY,
    Layer.CREW: Layer.FACTORY,
    Layer.WORKER: Layer.FACTORY,
}
_SETTINGS: dict[str, set[str]] = {
    Layer.WORKFLOW: {"repositories"},
    Layer.CREW: {"leader", "members", "reviewer"},
    Layer.WORKER: {"external"},
}


class NoteScope(ScopeName):
    parent: UUID | None
    editable: bool
    # None where the caller reads them only in a run.
    notes: int | None
    # The rest each belong to one kind.
    roles: dict[str, Role] = {}
    identity: dict[str, Any] = {}
    approved: bool = False
    repositories: list[UUID] = []
    leader: UUID | None = None
    members: list[UUID] = []
    reviewer: UUID | None = None
    external: bool = False


class Settings(TypedDict, total=False):
    repositories: Sequence[str]
    leader: str
    members: Sequence[str]
    reviewer: str
    external: bool


@action(Ability.APPROVE)
def create_scope(
    actor: Actor, /, kind: str, name: str, parent: str | None = None, **given: Unpack[Settings]
) -> NoteScope:
    """Start a workspace, a factory in one, or a factory's workflow, crew or worker. A worker has its agent's name."""
    rights, scope = take_turn(actor), Scope(kind=kind, name=_clean_name(name))
    actor.require_unbound()
    if bool(parent) != (kind in _PARENTS):
        advice = f"Name the {_PARENTS[kind]} that it is in." if kind in _PARENTS else "A workspace has no parent."
        raise Invalid(advice, field="parent")
    scope.parent = rights.editable(parent, _PARENTS[kind]) if parent else None
    scope.workspace_id = scope.parent.workspace_id if scope.parent else scope.id
    if kind == Layer.WORKER:
        _employ(actor, scope, name)
    _configure(rights, scope, given)
    if kind == Layer.WORKSPACE:
        Membership.objects.create(content_object=scope, user_id=actor.user_id, permission=permission_of("editor"))
    audit(actor, "scope.created", scope.id, kind=kind)
    return describe_scope(actor, scope.id)


@action(Ability.RECALL, writes=False)
def list_scopes(
    actor: Actor, *, kind: str | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[NoteScope]:
    """The scopes that you can see, oldest first."""
    rights = Rights(actor)
    scopes, next_cursor = in_pages([s for s in rights.scopes.values() if kind in (None, s.kind)], cursor, limit)
    return Page[NoteScope](results=_describe(rights, scopes), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_scope(actor: Actor, *, id: str) -> NoteScope:
    """One scope, by id or name. The organization's is `organization`."""
    return describe_scope(actor, id)


@action(Ability.APPROVE)
def update_scope(actor: Actor, /, id: str, name: str | None = None, **given: Unpack[Settings]) -> NoteScope:
    """Rename a scope, or set a workflow's repositories, a crew's workers, or whether a worker is external."""
    rights = take_turn(actor)
    scope = rights.editable(id)
    if scope.kind in (Layer.ORGANIZATION, Layer.REPOSITORY) or (name and scope.kind == Layer.WORKER):
        raise Invalid(f"A {scope.kind} cannot be changed this way.", field="name")
    if scope.agent and given.get("external", scope.external) != scope.external:
        _require_responsible(actor, scope.agent.lineage)
    scope.name = _clean_name(name) if name else scope.name
    _configure(rights, scope, given)
    audit(actor, "scope.changed", scope.id)
    return describe_scope(actor, scope.id)


@action(Ability.APPROVE, Ability.ERASE)
def remove_scope(actor: Actor, *, id: str, name: str) -> None:
    """Remove a scope, all that is in it, and their notes, for good. It takes the scope's exact name."""
    scope = take_turn(actor).editable(id)
    if scope.kind == Layer.ORGANIZATION or (scope.kind == Layer.WORKFLOW and not scope.workspace_id):
        raise Invalid("This scope cannot be removed by itself. Delete its notes instead.")
    if name != scope.name:
        raise Invalid("That is not this scope's exact name.", code="wrong_name", field="name")
    going = Scope.objects.filter(Q(id=scope.id) | Q(parent=scope) | Q(parent__parent=scope))
    erase(actor, list(Note.objects.filter(scope__in=going).values_list("id", flat=True)))
    forget_replies(list(Proposal.objects.filter(scope__in=going).values_list("id", flat=True)))
    audit(actor, "scope.removed", scope.id, kind=scope.kind)
    scope.delete()


@action(Ability.APPROVE)
def set_role(actor: Actor, *, id: str, name: str, role: str) -> None:
    """Make a person a reader or an editor of a workspace, or neither."""
    workspace, user = take_turn(actor).editable(id, Layer.WORKSPACE), find_user(name)
    if user.is_agent:
        raise Invalid("Readers and editors are people. Add an agent as a worker of a factory.", field="name")
    workspace.memberships.filter(user=user).delete()
    if role != "none":
        Membership.objects.create(content_object=workspace, user=user, permission=permission_of(role))
    audit(actor, "workspace.role_set", workspace.id, user=str(user.id), role=role)


def _clean_name(name: str) -> str:
    if parse_id(name):
        raise Invalid("A name cannot be an id.", field="name")
    return " ".join(name.split())


def _employ(actor: Actor, worker: Scope, name: str) -> None:
    agent = find_user(name)
    if not agent.is_agent:
        raise Invalid("A worker is an agent.", field="name")
    _require_responsible(actor, agent.lineage)
    worker.agent, worker.name = agent, agent.name


def _require_responsible(actor: Actor, lineage: Sequence[UUID]) -> None:
    if not (actor.is_admin or lineage[0] == actor.user_id):
        raise Forbidden("Only this agent's responsible person, or an admin, can do this.", code="not_responsible")


def _configure(rights: Rights, scope: Scope, given: Settings) -> None:
    for name in given.keys() - _SETTINGS.get(scope.kind, set()):
        raise Invalid(f"A {scope.kind} has no such setting.", field=name)

    def worker(reference: str) -> UUID:
        return rights.find(reference, Layer.WORKER, within=scope.parent_id).id

    def repository(reference: str) -> UUID:
        # One that is suspended or removed may stay where it is.
        known = parse_id(reference)
        return known if known and known in scope.repositories else rights.find(reference, Layer.REPOSITORY).id

    if "repositories" in given:
        scope.repositories = list(dict.fromkeys(map(repository, given["repositories"])))
        if not scope.workspace_id and scope.repositories not in ([], [scope.parent_id]):
            raise Invalid("A default workflow reads no repository but its own.", field="repositories")
    if "members" in given:
        scope.members = list(dict.fromkeys(map(worker, given["members"])))
    if "leader" in given:
        scope.leader = worker(given["leader"]) if given["leader"] else None
    if "reviewer" in given:
        scope.reviewer = worker(given["reviewer"]) if given["reviewer"] else None
    scope.external = given.get("external", scope.external)
    save_scope(scope)


def save_scope(scope: Scope) -> None:
    try:
        with transaction.atomic():
            scope.save()
    except IntegrityError:
        raise Conflict(f"There is a {scope.kind} of this name here.", code="name_taken", field="name") from None


def describe_scope(actor: Actor, reference: str | UUID) -> NoteScope:
    rights = Rights(actor)
    return _describe(rights, [rights.find(reference)])[0]


def _describe(rights: Rights, scopes: Sequence[Scope]) -> list[NoteScope]:
    ids = [scope.id for scope in scopes if rights.reads(scope)]
    counts = dict(Note.objects.filter(scope__in=ids, archived=False).values_list("scope").annotate(Count("id")))
    held = Membership.objects.filter(content_object__in=ids).order_by("user__name")
    roles: dict[UUID, dict[str, Role]] = {}
    for workspace, name, codename in held.values_list("content_object", "user__name", "permission__codename"):
        roles.setdefault(workspace, {})[name] = ROLES[codename]
    return [
        NoteScope(
            **name_scope(scope).model_dump(),
            parent=scope.parent_id,
            editable=rights.edits(scope),
            notes=counts.get(scope.id, 0) if rights.reads(scope) else None,
            **_particulars(scope, roles.get(scope.id, {})),
        )
        for scope in scopes
    ]


def _particulars(scope: Scope, roles: dict[str, Role]) -> dict[str, Any]:
    if scope.kind == Layer.WORKSPACE:
        return {"roles": roles}
    names = {"identity", "approved"} if scope.kind == Layer.REPOSITORY else _SETTINGS.get(scope.kind, set())
    return {name: getattr(scope, name) for name in names}
