"""Which scopes a caller may see, read and edit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from uuid import UUID

from django.contrib.auth.models import Permission
from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.errors import Forbidden, Invalid, found
from accounts.ids import parse_id
from notes.models import Layer, Membership, Scope

Role = Literal["reader", "editor"]

ROLES: dict[str, Role] = {"view_scope": "reader", "change_scope": "editor"}
_FIRST_ID = UUID("00000000-0000-8000-8000-000000000000").int


def organization_scope(organization_id: int) -> Scope:
    """Every organization has one. It gets its row with its first note, so a read never has to look for it."""
    scope_id = UUID(int=_FIRST_ID + organization_id)
    return Scope(id=scope_id, organization_id=organization_id, kind=Layer.ORGANIZATION, name="Organization")


def permission_of(role: str) -> Permission:
    codename = next(codename for codename, name in ROLES.items() if name == role)
    return Permission.objects.get(content_type__app_label="notes", codename=codename)


def edited_by(user_id: UUID) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, permission__codename="change_scope")


@dataclass
class Rights:
    """It lasts for one verb, so nothing outlives a change of roles."""

    actor: Actor
    # What the caller's run gives it, beyond what it reads anywhere.
    lent: frozenset[UUID] = frozenset()

    @cached_property
    def roles(self) -> dict[UUID | None, Role]:
        held = Membership.objects.filter(user=self.actor.user_id).values_list("content_object", "permission__codename")
        return {workspace: ROLES[codename] for workspace, codename in held}

    @cached_property
    def scopes(self) -> dict[UUID, Scope]:
        """All that the caller sees, by id."""
        organization = organization_scope(self.actor.organization_id)
        rows = list(Scope.objects.select_related("parent").exclude(id=organization.id).order_by("id"))
        jobs = [row for row in rows if row.agent_id == self.actor.user_id]
        # A worker must be able to name its factory's workflows and crews, though it reads them only in a run.
        places = {place for job in jobs for place in (job.parent_id, job.workspace_id)}
        factories = {job.parent_id for job in jobs}
        seen = [row for row in rows if self.reads(row) or row.id in places or row.parent_id in factories]
        return {scope.id: scope for scope in (organization, *seen)}

    @property
    def in_person(self) -> bool:
        return not (self.actor.is_agent or self.actor.binding or self.actor.service_id)

    def edits(self, scope: Scope) -> bool:
        """Editors are also the scope's reviewers."""
        if not self.in_person:
            return False
        return self.actor.is_admin or bool(scope.workspace_id and self.roles.get(scope.workspace_id) == "editor")

    def reads(self, scope: Scope) -> bool:
        if scope.kind == Layer.ORGANIZATION or scope.id in self.lent or self.edits(scope):
            return True
        if not self.in_person:
            return False
        return scope.workspace_id in self.roles if scope.workspace_id else (scope.parent or scope).approved

    def find(self, reference: str | UUID | None, kind: str | None = None, within: UUID | None = None) -> Scope:
        """The scope with this id or name."""
        wanted = parse_id(reference) if reference else None
        name = str(reference or Layer.ORGANIZATION).casefold()
        if not reference and kind not in (None, Layer.ORGANIZATION):
            raise Invalid(f"Say which {kind}, by its id or name.", field="scope")
        matches = [
            scope
            for scope in self.scopes.values()
            if (scope.id == wanted if wanted else name in _names(scope))
            and kind in (None, scope.kind)
            and within in (None, scope.parent_id)
        ]
        if len(matches) > 1:
            if not kind and name == Layer.ORGANIZATION:
                return matches[0]
            raise Invalid("Several scopes have this name. Give the id.", code="ambiguous", field="scope")
        return found(next(iter(matches), None), kind or "scope")

    def readable(self, reference: str | UUID | None, kind: str | None = None) -> Scope:
        scope = self.find(reference, kind)
        if not self.reads(scope):
            raise Forbidden("A worker reads these notes in the brief of a run.", code="not_a_reader")
        return scope

    def editable(self, reference: str | UUID | None, kind: str | None = None) -> Scope:
        scope = self.find(reference, kind)
        self.require_editor(scope)
        return scope

    def require_editor(self, scope: Scope) -> None:
        self.actor.require_unbound()
        if not self.edits(scope):
            who = "an editor of its workspace" if scope.workspace_id else "an admin"
            raise Forbidden(f"Only {who} can change this. Anyone can propose a note.", code="not_an_editor")


def _names(scope: Scope) -> set[str]:
    name = scope.name.casefold()
    return {name, name.partition("/")[2], name.rpartition("/")[2]} if scope.kind == Layer.REPOSITORY else {name}
