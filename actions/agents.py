"""Agents with an identity of their own, and what those who answer for them can do."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from accounts import tokens
from accounts.actor import DEFAULT_ABILITIES, Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, found
from accounts.models import User
from accounts.users import agents_under, create_user, named
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.memories import list_memories
from actions.naming import user_names
from actions.recall import Recalled, recall
from actions.showing import Memory
from actions.sources import Erased
from actions.vault_copies import copies_where
from memories.erasure import erase_where
from sharing import departures, endings
from sharing.locks import hold_users
from sharing.models import Task
from sharing.places import working


class Agent(Reply):
    id: UUID
    name: str
    status: User.Status
    responsible: str
    parent: str | None
    # The name of the task that it was made for.
    task: str | None
    created_at: datetime


class NewAgent(Agent):
    token: str


@action(Ability.SHARE)
def create_agent(actor: Actor, *, name: str) -> NewAgent:
    """Make an agent, or as an agent a sub-agent. Its token reaches no further than yours, and is shown once."""
    agent = new_agent(actor, name)
    _, secret = tokens.issue(
        agent,
        label=name,
        abilities=actor.abilities & DEFAULT_ABILITIES,
        binding=actor.binding,
        include_home=actor.include_home,
        expires_at=actor.expires_at,
    )
    return NewAgent(**dict(_describe([agent])[0]), token=secret)


def new_agent(actor: Actor, name: str) -> User:
    if len(actor.lineage) >= settings.ENGRAM_AGENT_DEPTH:
        raise Invalid(f"Agents nest at most {settings.ENGRAM_AGENT_DEPTH} deep.", code="too_deep")
    lineage = [*actor.lineage, actor.user_id]
    # Holding its elders keeps one of them from being removed without this agent.
    hold_users(lineage)
    agent = create_user(name, lineage=lineage)
    audit(actor, "agent.created", agent.id)
    return agent


@action(writes=False)
def list_agents(
    actor: Actor, *, removed: bool = False, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[Agent]:
    """Your agents and their sub-agents; with `removed`, those whose memories are archived for you."""
    actor.require_unbound()
    gone = Q(status=User.Status.REMOVED)
    rows, next_cursor = newest_first([agents_under(actor.user_id).filter(gone if removed else ~gone)], cursor, limit)
    return Page[Agent](results=_describe(rows), next=next_cursor)


@action(writes=False)
def get_agent(actor: Actor, *, id: str) -> Agent:
    """One of your agents."""
    actor.require_unbound()
    return _describe([find_agent(actor, id)])[0]


@action(Ability.SHARE)
def pause_agent(actor: Actor, *, id: str) -> Agent:
    """Stop an agent and its sub-agents from the next request. Its memories and grants wait for it."""
    return _set_status(actor, id, User.Status.PAUSED, "agent.paused")


@action(Ability.SHARE)
def resume_agent(actor: Actor, *, id: str) -> Agent:
    """Let a paused agent work again. Only its responsible person can."""
    if actor.is_agent:
        raise Forbidden("Only the responsible person lifts a pause.", code="not_responsible")
    return _set_status(actor, id, User.Status.ACTIVE, "agent.resumed")


@action(Ability.SHARE)
def remove_agent(actor: Actor, *, id: str) -> Agent:
    """End an agent, its sub-agents, and every grant to or from them. Their memories are archived for their person."""
    actor.require_unbound()
    agent = find_agent(actor, id)
    endings.remove_agent(actor, agent.id)
    agent.refresh_from_db()
    return _describe([agent])[0]


@action(Ability.RECALL, writes=False)
def list_as_agent(
    actor: Actor,
    *,
    id: str,
    project: str | None = None,
    context: str | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Memory]:
    """What your agent can read there of its own memories and of yours. What it borrowed from others is left out."""
    return list_memories(_through_its_eyes(actor, id, project, context), cursor=cursor, limit=limit)


@action(Ability.RECALL, writes=False)
def recall_as_agent(
    actor: Actor, *, id: str, query: str, project: str | None = None, context: str | None = None, limit: int = 10
) -> Recalled:
    """What your agent would recall there of its own memories and of yours."""
    return recall(_through_its_eyes(actor, id, project, context), query=query, limit=limit)


@action(Ability.ERASE)
def erase_archive(actor: Actor, *, id: str) -> Erased:
    """Erase the archived memories of an agent that was removed, and its projects and contexts."""
    agent = find_as_responsible(actor, id)
    if agent.status != User.Status.REMOVED:
        raise Conflict("Remove the agent first.", code="not_removed")
    copies = copies_where(actor, Q(owner=agent))
    erased = departures.delete_places_of(actor, agent.id) + erase_where(actor, Q(owner=agent))
    audit(actor, "agent.archive_erased", agent.id, memories=erased)
    return Erased(erased=erased, remaining_sources=[]).leaving(copies)


def find_agent(actor: Actor, reference: str) -> User:
    """A name means the present agent that has it, else the last one that had."""
    agents = sorted(agents_under(actor.user_id).filter(named(reference)).order_by("-id"), key=_is_removed)
    return found(next(iter(agents), None), "agent")


def _is_removed(agent: User) -> bool:
    return agent.status == User.Status.REMOVED


def find_as_responsible(actor: Actor, reference: str) -> User:
    actor.require_unbound()
    agent = find_agent(actor, reference)
    if actor.is_agent:
        raise Forbidden("Only the responsible person reads an agent's memories.", code="not_responsible")
    return agent


def _through_its_eyes(actor: Actor, reference: str, project: str | None, context: str | None) -> Actor:
    agent = Actor.of(find_as_responsible(actor, reference))
    # The place is named in the person's words, and the agent must be able to work there too.
    named_here = working(replace(actor, default_project=None, default_context=None), project, context)
    agent = replace(agent, abilities=frozenset([Ability.RECALL]), overseer=actor.user_id)
    if named_here.place.context:
        return replace(agent, default_context=str(named_here.place.context))
    return replace(agent, default_project=str(named_here.place.project) if named_here.place else project)


def _set_status(actor: Actor, reference: str, status: User.Status, verb: str) -> Agent:
    actor.require_unbound()
    agent = find_agent(actor, reference)
    if not User.objects.filter(id=agent.id).exclude(status=User.Status.REMOVED).update(status=status):
        raise Conflict("This agent has been removed.", code="removed")
    agent.status = status
    audit(actor, verb, agent.id)
    return _describe([agent])[0]


def _describe(agents: Sequence[User]) -> list[Agent]:
    names = user_names(elder for agent in agents for elder in agent.lineage)
    tasks = dict(Task.objects.filter(agent__in=agents).values_list("agent", "name"))
    return [
        Agent(
            id=agent.id,
            name=agent.name,
            status=User.Status(agent.status),
            responsible=names[agent.lineage[0]],
            parent=names[agent.lineage[-1]] if len(agent.lineage) > 1 else None,
            task=tasks.get(agent.id),
            created_at=agent.created_at,
        )
        for agent in agents
    ]
