"""Deleting a project or a context: the owner's part is erased, and what others kept there stays theirs."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.actor import Actor, Place
from accounts.errors import NotFound
from accounts.models import Token, User
from memories.erasure import erase_where, forget_replies
from memories.models import Context, Exposure, Memory, Project, Source
from sharing.endings import close_context
from sharing.grants import end_grants, end_grants_where
from sharing.locks import hold_places, seize, seize_both
from sharing.models import ContextGrant, ProjectGrant, Task


def delete_context(actor: Actor, context: Context) -> int:
    """Returns how many of the owner's memories were erased."""
    hold_places([Place(context.project_id)])
    _seize_place(Context.objects.filter(id=context.id), Q(context=context))
    _seize_task_agents([context.id])
    seize(Memory.objects.filter(context=context, copy_of=None))
    close_context(actor, context.id)
    erased = erase_where(actor, Q(context=context, owner_id=context.owner_id))
    for model in (Source, Memory):
        model.objects.filter(context=context, exposure=Exposure.CONTEXT).update(exposure=Exposure.PRIVATE)
        model.objects.filter(context=context).update(context=None)
    end_grants(ContextGrant.objects.filter(content_object=context))
    forget_replies(list(Task.objects.filter(context=context).values_list("id", flat=True)))
    Token.objects.filter(context_id=context.id).delete()
    context.delete()
    return erased


def delete_project(actor: Actor, project: Project) -> int:
    """Returns how many of the owner's memories were erased."""
    # The lock waits for writes that are under way there, and for a transfer, after which this is someone else's.
    still_theirs = Project.objects.filter(id=project.id, owner_id=project.owner_id)
    _seize_place(still_theirs, Q(project=project))
    if not still_theirs.exists():
        raise NotFound("project")
    _seize_task_agents(seize(project.contexts.all()))
    seize(Memory.objects.filter(project=project, copy_of=None))
    erased = erase_where(actor, Q(project=project, owner_id=project.owner_id))
    for context in project.contexts.filter(owner_id=project.owner_id):
        delete_context(actor, context)
    for model in (Source, Memory):
        model.objects.filter(project=project).update(project=None, exposure=Exposure.PRIVATE)
    for context in project.contexts.all():
        _move_home(context)
    end_grants(ProjectGrant.objects.filter(content_object=project))
    end_grants_where(Q(pin_project=project))
    Token.objects.filter(project_id=project.id).delete()
    project.delete()
    return erased


def delete_places_of(actor: Actor, owner_id: UUID) -> int:
    """Returns how many of the owner's memories were erased with them."""
    erased = sum(delete_project(actor, project) for project in Project.objects.filter(owner=owner_id).order_by("id"))
    return erased + sum(delete_context(actor, c) for c in Context.objects.filter(owner=owner_id).order_by("id"))


def _seize_place(place: QuerySet[Any], placed: Q) -> None:
    # A worker holds its source and needs the place to commit. A new version holds the place and needs its source.
    seize_both(Source.objects.filter(placed, status=Source.Status.PENDING), place)


def _seize_task_agents(context_ids: list[UUID]) -> None:
    seize(User.objects.filter(id__in=Task.objects.filter(context__in=context_ids).values("agent")))


def _move_home(context: Context) -> None:
    if Context.objects.filter(owner_id=context.owner_id, project=None, name=context.name).exists():
        context.name = f"{context.name[:160]} ({context.id.hex})"
    context.project = None
    context.save(update_fields=["project", "name"])
