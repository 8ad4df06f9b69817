"""The organization's members, and what an admin can do about them. None of it reads a memory."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from accounts import models
from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Invalid
from accounts.sql import take_turns
from accounts.users import agents_under, find_user, present_users
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import place_names, user_names
from sharing.endings import end_shares_of
from sharing.models import Task


class User(Reply):
    id: UUID
    name: str
    kind: Literal["person", "agent", "subject"]
    status: models.User.Status
    admin: bool
    # For an agent: the person who can read its memories and issue its tokens.
    responsible: str | None


class Identity(User):
    organization: str
    abilities: list[Ability]
    token_label: str
    bound_project: str | None
    bound_context: str | None
    has_password: bool


class SharesEnded(Reply):
    ended: int


@action(writes=False)
def whoami(actor: Actor) -> Identity:
    """Who you are, what your token may do, and where it is bound."""
    if actor.service_id:  # It has no row before its first write.
        user = models.User(id=actor.user_id, name=actor.name, service_id=actor.service_id, password="!")
    else:
        user = models.User.objects.select_related("organization").get(id=actor.user_id)
    places = place_names(actor, [actor.binding.project, actor.binding.context])
    return Identity(
        **dict(_describe([user])[0]),
        organization=user.organization.name,
        abilities=sorted(actor.abilities),
        token_label=actor.token_label,
        bound_project=places.get(actor.binding.project),
        bound_context=places.get(actor.binding.context),
        has_password=user.has_usable_password(),
    )


@action(Ability.SHARE, writes=False)
def list_users(
    actor: Actor,
    *,
    name: str = "",
    kind: str | None = None,
    task_agents: bool = True,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[User]:
    """The people and agents of your organization, whom you can share with."""
    users = present_users().filter(name__icontains=name)
    if kind:
        users = users.filter(lineage=[]) if kind == "person" else users.exclude(lineage=[])
    if not task_agents:
        users = users.exclude(id__in=Task.objects.filter(closed_at=None).values("agent"))
    rows, next_cursor = newest_first([users], cursor, limit)
    return Page[User](results=_describe(rows), next=next_cursor)


@action(Ability.APPROVE)
def disable_person(actor: Actor, *, id: str) -> User:
    """As an admin, stop a person's tokens, sessions and agents. What they shared stays readable."""
    return _change(actor, id, "person.disabled", status=models.User.Status.DISABLED)


@action(Ability.APPROVE)
def enable_person(actor: Actor, *, id: str) -> User:
    """As an admin, let a disabled person back in."""
    return _change(actor, id, "person.enabled", status=models.User.Status.ACTIVE)


@action(Ability.APPROVE)
def set_admin(actor: Actor, *, id: str, admin: bool) -> User:
    """As an admin, give or take the admin role."""
    return _change(actor, id, "person.role_changed", is_admin=admin)


@action(Ability.APPROVE)
def end_shares(actor: Actor, *, id: str) -> SharesEnded:
    """As an admin, end all that a disabled person and their agents shared."""
    person = _find_person(actor, id)
    if person.status != models.User.Status.DISABLED:
        raise Conflict("Only a disabled person's shares can be ended by someone else.", code="not_disabled")
    ended = end_shares_of(actor, [person.id, *agents_under(person.id).values_list("id", flat=True)])
    audit(actor, "person.shares_ended", person.id, grants=ended)
    return SharesEnded(ended=ended)


def _find_person(actor: Actor, reference: str) -> models.User:
    actor.require_admin()
    user = find_user(reference)
    if user.is_agent:
        raise Invalid("This is an agent. Its responsible person pauses or removes it.", code="not_a_person")
    return user


def _change(actor: Actor, reference: str, verb: str, **changes: object) -> User:
    person = _find_person(actor, reference)
    take_turns("admins", str(actor.organization_id))
    models.User.objects.filter(id=person.id).update(**changes)
    if not models.User.objects.filter(is_admin=True, status=models.User.Status.ACTIVE).exists():
        raise Conflict("An organization needs at least one active admin.", code="last_admin")
    audit(actor, verb, person.id, **changes)
    person.refresh_from_db()
    return _describe([person])[0]


def _describe(users: Sequence[models.User]) -> list[User]:
    names = user_names(user.lineage[0] for user in users if user.is_agent)
    return [
        User(
            id=user.id,
            name=user.name,
            kind="agent" if user.is_agent else "subject" if user.service_id else "person",
            status=models.User.Status(user.status),
            admin=user.is_admin,
            responsible=names[user.lineage[0]] if user.is_agent else None,
        )
        for user in users
    ]
