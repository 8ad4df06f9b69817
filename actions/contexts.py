from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Q

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden
from accounts.jobs import queue
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import place_names, user_names
from actions.sources import Erased
from actions.vault_copies import copies_where
from memories import models
from sharing import departures, endings
from sharing.places import find_context, find_project, workable_contexts, writing_place


class Context(Reply):
    id: UUID
    name: str
    owner: str
    project: str | None
    closed_at: datetime | None
    created_at: datetime


@action(Ability.WRITE)
def create_context(actor: Actor, *, name: str, project: str | None = None) -> Context:
    """Start a conversation, session or task. A context that exists is returned."""
    try:
        context_id = writing_place(actor, project, name).context
    except Conflict:
        context_id = find_context(actor, name, project).id
    else:
        audit(actor, "context.opened", context_id)
    return _describe_one(actor, context_id)


@action(writes=False)
def list_contexts(
    actor: Actor, *, project: str | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[Context]:
    """The contexts that you may work in."""
    contexts = workable_contexts(actor)
    if project:
        home = project.lower() == "home"
        contexts = contexts.filter(
            **{"project": None, "owner": actor.user_id} if home else {"project": find_project(actor, project)}
        )
    rows, next_cursor = newest_first([contexts], cursor, limit)
    return Page[Context](results=_describe(actor, rows), next=next_cursor)


@action(writes=False)
def get_context(actor: Actor, *, id: str, project: str | None = None) -> Context:
    """One context, by id or by your own name for it."""
    return _describe_one(actor, find_context(actor, id, project).id)


@action(Ability.WRITE)
def close_context(actor: Actor, *, id: str, project: str | None = None) -> Context:
    """Close a context: it refuses writes, and the grants and hand-offs pinned to it end. A recap follows."""
    context = endings.close_context(actor, _find_own(actor, id, project).id)
    queue("suggestions.tasks.go_through_context", actor.organization_id, str(context.id))
    return _describe(actor, [context])[0]


@action(Ability.ERASE)
def delete_context(actor: Actor, *, id: str, project: str | None = None) -> Erased:
    """Erase a context with all that you kept in it. Other users keep their memories."""
    context = _find_own(actor, id, project)
    context_id = context.id
    copies = copies_where(actor, Q(context=context, owner=actor.user_id))
    erased = departures.delete_context(actor, context)
    audit(actor, "context.deleted", context_id, memories=erased)
    return Erased(erased=erased, remaining_sources=[]).leaving(copies)


def _find_own(actor: Actor, reference: str, project: str | None) -> models.Context:
    context = find_context(actor, reference, project)
    if context.owner_id != actor.user_id:
        raise Forbidden("Only the context's owner can do this.", code="not_owner")
    return context


def _describe_one(actor: Actor, context_id: UUID | None) -> Context:
    return _describe(actor, [models.Context.objects.get(Q(id=context_id))])[0]


def _describe(actor: Actor, contexts: Sequence[models.Context]) -> list[Context]:
    owners = user_names(context.owner_id for context in contexts)
    projects = place_names(actor, (context.project_id for context in contexts))
    return [
        Context(
            id=context.id,
            name=context.name,
            owner=owners[context.owner_id],
            project=projects.get(context.project_id),
            closed_at=context.closed_at,
            created_at=context.created_at,
        )
        for context in contexts
    ]
