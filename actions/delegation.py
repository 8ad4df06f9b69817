"""Tasks: a context, a sub-agent bound to it, and the memories pinned there, in one call."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import slugify

from accounts import tokens
from accounts.actor import Ability, Actor, Place
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, found
from accounts.ids import new_id, require_id
from actions.agents import new_agent
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.finding import find_memories
from actions.naming import place_names
from memories.models import Context
from sharing import models
from sharing.endings import close_context
from sharing.grants import Terms
from sharing.loans import share
from sharing.places import hold_open, in_binding, working_anywhere, writing_place
from suggestions.filing import candidate, send

_SUB_AGENT_ABILITIES = {Ability.RECALL, Ability.WRITE}


class Task(Reply):
    id: UUID
    name: str
    status: Literal["open", "done", "closed"]
    creator: str
    agent: str
    context: UUID
    project: str | None
    expires_at: datetime
    closed_at: datetime | None
    # The inbox entry that holds what the sub-agent suggested.
    recap: UUID | None
    created_at: datetime
    # Only for a token that may recall.
    result: str | None = None


class NewTask(Task):
    token: str


@action(Ability.SHARE)
def delegate_task(
    actor: Actor, *, name: str, memories: Sequence[str] = (), project: str | None = None, ttl_seconds: int | None = None
) -> NewTask:
    """Make a sub-agent that can read the named memories and nothing else, until the task closes or times out."""
    lender = working_anywhere(replace(actor, default_project=project or actor.default_project))
    place = Place(writing_place(replace(actor, default_context=None), project).project or lender.place.project)
    if not actor.binding.holds(place):
        actor.require_unbound()
    hold_open(place)
    expires_at = timezone.now() + timedelta(seconds=ttl_seconds or settings.ENGRAM_TASK_SECONDS)
    expires_at = min(expires_at, actor.expires_at or expires_at)

    task_id = new_id()
    suffix = task_id.hex[-8:]
    label = f"{slugify(name)[:40].strip('-_') or 'task'}-{suffix}"
    context = Context.objects.create(owner_id=actor.user_id, project_id=place.project, name=label)
    # The whole organization can list an agent's name, so it says nothing of the task.
    agent = new_agent(actor, f"task-{suffix}")
    for memory in find_memories(lender, memories, lock=True):
        made = share(actor, agent, memory, Terms(context.place, expires_at, reason=name), started_in=lender.place)
        audit(actor, "grant.made", made.id, to=agent.id, grain=made.grain, target=memory.id)
    _, secret = tokens.issue(
        agent,
        label="task",
        abilities=_SUB_AGENT_ABILITIES & actor.abilities,
        binding=context.place,
        expires_at=expires_at,
    )
    task = models.Task.objects.create(
        id=task_id, name=name, creator_id=actor.user_id, agent=agent, context=context, expires_at=expires_at
    )
    audit(actor, "task.opened", task.id, agent=agent.id)
    return NewTask(**_describe(actor, [task])[0].model_dump(exclude_unset=True), token=secret)


@action(writes=False)
def get_task(actor: Actor, *, id: str) -> Task:
    """A task and its result, for its creator or its sub-agent."""
    return _describe(actor, [_find(actor, id)])[0]


@action(writes=False)
def list_tasks(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Task]:
    """The tasks that you set, or were set."""
    rows, next_cursor = newest_first([_tasks_of(actor)], cursor, limit)
    return Page[Task](results=_describe(actor, rows), next=next_cursor)


@action(Ability.WRITE)
def return_result(actor: Actor, *, id: str, result: str, suggest: Sequence[dict[str, Any]] = ()) -> Task:
    """As the sub-agent, give the task's creator a verbatim result, and notes that it may want to keep."""
    task = _find(actor, id, lock=True)
    if task.agent_id != actor.user_id:
        raise Forbidden("Only the task's sub-agent returns its result.", code="not_the_agent")
    if _status(task) != "open":
        raise Conflict("This task already has its result, or has ended.", code="task_ended")
    task.result = result
    if suggest:
        task.recap_id = send(actor, task.creator, list(map(candidate, suggest)), task.context.place, task.name).id
    task.save(update_fields=["result", "recap_id"])
    audit(actor, "task.returned", task.id)
    return _describe(actor, [task])[0]


@action(Ability.SHARE)
def close_task(actor: Actor, *, id: str) -> Task:
    """End a task and all of its sub-agent's access. The result stays."""
    task = _find(actor, id)
    if task.creator_id != actor.user_id:
        raise Forbidden("Only the task's creator closes it.", code="not_owner")
    close_context(actor, task.context_id)
    return _describe(actor, [_find(actor, id)])[0]


def _tasks_of(actor: Actor) -> QuerySet[models.Task]:
    involved = Q(creator=actor.user_id) | Q(agent=actor.user_id)
    tasks = models.Task.objects.filter(involved, in_binding(actor, project="context__project_id"))
    return tasks.select_related("creator", "agent", "context")


def _find(actor: Actor, task_id: str, *, lock: bool = False) -> models.Task:
    tasks = _tasks_of(actor).filter(id=require_id(task_id, "task"))
    return found((tasks.select_for_update(of=["self"]) if lock else tasks).first(), "task")


def _status(task: models.Task) -> Literal["open", "done", "closed"]:
    if task.closed_at or task.expires_at <= timezone.now():
        return "closed"
    return "open" if task.result is None else "done"


def _describe(actor: Actor, tasks: Sequence[models.Task]) -> list[Task]:
    projects = place_names(actor, (task.context.project_id for task in tasks))
    replies = []
    for task in tasks:
        reply = Task(
            id=task.id,
            name=task.name,
            status=_status(task),
            creator=task.creator.name,
            agent=task.agent.name,
            context=task.context_id,
            project=projects.get(task.context.project_id),
            expires_at=task.expires_at,
            closed_at=task.closed_at,
            recap=task.recap_id,
            created_at=task.created_at,
        )
        if Ability.RECALL in actor.abilities:
            reply.result = task.result
        replies.append(reply)
    return replies
