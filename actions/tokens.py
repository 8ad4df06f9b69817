from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts import models, tokens
from accounts.actor import DEFAULT_ABILITIES, Ability, Actor, Place
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, found
from accounts.ids import require_id
from accounts.models import User
from accounts.subjects import SERVICE_ABILITIES
from actions.agents import find_agent
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import place_names
from actions.services import service_called
from sharing.models import Task
from sharing.places import in_binding, is_keyword, writing_place


class Token(Reply):
    id: UUID
    user: str
    label: str
    abilities: list[Ability]
    bound: bool
    project: str | None
    context: str | None
    include_home: bool
    # It acts as the subjects of the service that its label names.
    service: bool
    # An OAuth client holds it.
    connection: bool
    expires_at: datetime | None
    last_used_at: datetime | None
    created_at: datetime


class NewToken(Token):
    token: str


@action()
def create_token(
    actor: Actor,
    *,
    label: str,
    abilities: Sequence[str] | None = None,
    project: str | None = None,
    context: str | None = None,
    include_home: bool = False,
    expires_at: datetime | None = None,
    agent: str | None = None,
    service: bool = False,
) -> NewToken:
    """Issue a token for yourself, an agent or a service. It reaches no further than yours, and is shown once."""
    user = _holder(actor, agent)
    usual = SERVICE_ABILITIES if service else DEFAULT_ABILITIES
    chosen = actor.abilities & usual if abilities is None else frozenset(map(Ability, abilities))
    if service and (agent or project or context):
        raise Invalid("A service token is not an agent's, and is bound to no place.", field="service")
    if service and not chosen <= usual:
        raise Invalid("A subject can neither share nor approve.", field="abilities")
    if Ability.APPROVE in chosen and user.is_agent:
        raise Forbidden("Only a person can approve.", code="too_much_reach", field="abilities")
    if expires_at and expires_at <= timezone.now():
        raise Invalid("This time has already passed.", field="expires_at")
    outlives = expires_at and actor.expires_at and expires_at > actor.expires_at
    if not chosen <= actor.abilities or outlives or (include_home and actor.binding and not actor.include_home):
        raise _too_much_reach()
    token, secret = tokens.issue(
        user,
        label=label,
        abilities=chosen,
        binding=_binding(actor, project, context),
        include_home=include_home,
        expires_at=expires_at or actor.expires_at,
        service_id=service_called(actor, label).id if service else None,
    )
    audit(actor, "token.issued", token.id, user=user.id, abilities=token.abilities)
    return NewToken(**dict(_describe(actor, [token])[0]), token=secret)


@action(writes=False)
def list_tokens(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Token]:
    """Your tokens and your agents'. Their secrets are not kept."""
    rows, next_cursor = newest_first([_managed_by(actor)], cursor, limit)
    return Page[Token](results=_describe(actor, rows), next=next_cursor)


@action()
def revoke_token(actor: Actor, *, id: str) -> None:
    """End a token. Any token can end itself; ending another needs `share`."""
    token = found(_managed_by(actor).filter(id=require_id(id, "token")).first(), "token")
    if token.id != actor.token_id:
        actor.require(Ability.SHARE)
    audit(actor, "token.revoked", token.id, user=token.user_id)
    token.delete()


def _holder(actor: Actor, agent: str | None) -> User:
    if not agent:
        return User.objects.get(id=actor.user_id)
    actor.require(Ability.SHARE)
    # The agent may hold grants pinned to the bound place that the issuer's token could not read.
    actor.require_unbound()
    user = find_agent(actor, agent)
    if user.status == User.Status.REMOVED:
        raise Conflict("This agent has been removed.", code="removed", field="agent")
    if Task.objects.filter(agent=user).exists():
        raise Conflict("A task's sub-agent has one token, which ends with the task.", code="task_agent", field="agent")
    return user


def _binding(actor: Actor, project: str | None, context: str | None) -> Place:
    if project and is_keyword(project):
        raise Invalid("A token is bound to a project or a context.", field="project")
    if not project and not context:
        return actor.binding
    place = writing_place(replace(actor, default_context=None), project, context)
    if not actor.binding.holds(place):
        raise _too_much_reach()
    return place


def _too_much_reach() -> Forbidden:
    return Forbidden("A token cannot create one with more reach than its own.", code="too_much_reach")


def _managed_by(actor: Actor) -> QuerySet[models.Token]:
    holders = Q(user=actor.user_id) | Q(user__lineage__contains=[actor.user_id])
    return models.Token.objects.filter(holders, in_binding(actor)).select_related("user")


def _describe(actor: Actor, rows: Sequence[models.Token]) -> list[Token]:
    places = place_names(actor, [place for token in rows for place in (token.project_id, token.context_id)])
    return [
        Token(
            id=token.id,
            user=token.user.name,
            label=token.label,
            abilities=[Ability(ability) for ability in token.abilities],
            bound=bool(token.project_id or token.context_id),
            project=places.get(token.project_id),
            context=places.get(token.context_id),
            include_home=token.include_home,
            service=token.service_id is not None,
            connection=token.audience == models.Token.Audience.MCP,
            expires_at=token.expires_at,
            last_used_at=token.last_used_at,
            created_at=token.created_at,
        )
        for token in rows
    ]
