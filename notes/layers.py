"""Which layers a caller reads where it works. They come from the server's records, never from the request."""

from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Lower

from accounts.actor import Actor
from memories.models import Project
from notes.models import Layer, Run, Scope
from notes.rights import Rights, organization_scope


def layers_for(actor: Actor) -> list[Scope]:
    """For an actor that has been placed."""
    organization = organization_scope(actor.organization_id)
    runs = Run.objects.select_related("context")
    if actor.place.context and (run := runs.filter(context=actor.place.context).first()):
        return [organization, *_of_run(actor, run)]
    return [organization, *(_of_coding_session(actor) if actor.place.project else [])]


def _of_run(actor: Actor, run: Run) -> list[Scope]:
    workflow = Scope.objects.select_related("parent__parent").filter(id=run.workflow_id).first()
    # Whoever oversees an agent reads its memories, and not the workspaces that it works in.
    if workflow is None or run.context.closed_at or actor.overseer:
        return []
    if not workflow.workspace_id:
        return _of_default(actor, workflow)
    named = Q(id=run.crew_id) | (Q(agent=actor.user_id) if actor.is_agent else Q(id=run.worker_id))
    staff = {scope.kind: scope for scope in Scope.objects.filter(named, parent=workflow.parent_id)}
    crew, worker = staff.get(Layer.CREW), staff.get(Layer.WORKER)
    if not (worker if actor.is_agent else workflow.workspace_id in Rights(actor).roles):
        return []
    return layers_of(workflow, crew, worker)


def layers_of(workflow: Scope, crew: Scope | None, worker: Scope | None) -> list[Scope]:
    """What a run of this workflow reads after the organization's notes."""
    factory = workflow.parent if workflow.workspace_id else None
    repository = None if worker and worker.external else _first_repository(workflow)
    in_crew = crew and worker and worker.id in crew.crew
    layers = (factory and factory.parent, factory, repository, workflow, crew if in_crew else None, worker)
    return [scope for scope in layers if scope]


def _first_repository(workflow: Scope) -> Scope | None:
    return Scope.objects.filter(id__in=workflow.repositories[:1], approved=True).first()


def _of_coding_session(actor: Actor) -> list[Scope]:
    """Work in a project is a run of the default workflow of the repository that has the project's remote."""
    remote = Project.objects.filter(Q(id=actor.place.project)).values(lowered=Lower("remote"))
    workflows = Scope.objects.select_related("parent").filter(parent__kind=Layer.REPOSITORY, parent__name__in=remote)
    workflow = workflows.first()
    return _of_default(actor, workflow) if workflow else []


def _of_default(actor: Actor, workflow: Scope) -> list[Scope]:
    repository = workflow.parent
    if not repository or not repository.approved or (actor.is_agent and is_external([actor.user_id, *actor.lineage])):
        return []
    return [repository, workflow] if workflow.repositories[:1] == [repository.id] else [workflow]


def is_external(agents: list[UUID]) -> bool:
    return Scope.objects.filter(agent__in=agents, external=True).exists()
