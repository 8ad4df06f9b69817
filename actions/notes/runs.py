"""Runs, and what one reads."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.notes.notes import Reference
from actions.notes.showing import NoteWording, ScopeName, name_scope
from memories.models import Context
from notes.layers import layers_for, layers_of
from notes.models import Layer, Purpose, Run, Scope
from notes.resolution import Resolved, any_notes, as_text, fit, resolve, resolve_for_run
from notes.rights import Rights, organization_scope
from recall import brief_page
from recall.budget import count_tokens
from sharing.places import writing_place


class BriefNote(NoteWording):
    id: UUID
    scope: ScopeName
    revision: int


class PreviewedNote(BriefNote):
    overridden_by: ScopeName | None
    fits: bool


class LayerSize(ScopeName):
    notes: int
    characters: int


class NotesPreview(Reply):
    text: str
    notes: list[PreviewedNote]
    layers: list[LayerSize]
    # What the notes that hold would take, and the brief's whole budget.
    tokens: int
    budget_tokens: int
    omitted: int
    most_notes: int
    most_characters: int


class RunRecord(Reply):
    # That of its context.
    id: UUID
    workflow: ScopeName | None
    crew: ScopeName | None
    worker: ScopeName | None
    completed_at: datetime | None
    created_at: datetime


@action(Ability.WRITE)
def start_run(
    actor: Actor,
    *,
    context: str,
    workflow: str,
    crew: str | None = None,
    worker: str | None = None,
    project: str | None = None,
) -> RunRecord:
    """Make a context of yours a run, whose briefs then hold its layers. Closing the context completes the run."""
    rights = Rights(actor)
    flow, team, job = _staffing(rights, workflow, crew, worker)
    if flow.workspace_id and not (job if actor.is_agent else flow.workspace_id in rights.roles):
        raise Forbidden("Only a workspace's readers, editors and workers start its runs.", code="not_a_member")
    site = Context.objects.get(Q(id=writing_place(actor, project, context).context))
    if site.owner_id != actor.user_id:
        raise Forbidden("Only a context's owner can make it a run.", code="not_owner")
    record = {"workflow_id": flow.id, "crew_id": team and team.id, "worker_id": job and job.id}
    run, is_new = Run.objects.get_or_create(context=site, defaults={**record, "workspace_id": flow.workspace_id})
    if any(getattr(run, name) != value for name, value in record.items()):
        raise Conflict("This context is already another run. Use a new context.", code="run_differs", field="context")
    if is_new:
        audit(actor, "run.started", site.id)
    return _describe(rights, [site])[0]


@action(Ability.RECALL, writes=False)
def list_runs(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[RunRecord]:
    """Your own runs and those of your workspaces, newest first."""
    actor.require_unbound()
    rights = Rights(actor)
    runs = Run.objects.filter(Q(context__owner=actor.user_id) | Q(workspace_id__in=list(rights.roles)))
    contexts, next_cursor = newest_first([Context.objects.filter(id__in=runs.values("context"))], cursor, limit)
    return Page[RunRecord](results=_describe(rights, contexts), next=next_cursor)


@action(Ability.RECALL, writes=False)
def preview_notes(
    actor: Actor,
    *,
    scope: Reference | None = None,
    workflow: str | None = None,
    crew: str | None = None,
    worker: str | None = None,
    budget_tokens: int | None = None,
) -> NotesPreview:
    """What a worker reads in a run of a workflow; or, for a `scope`, its notes and those that it inherits."""
    rights, reference = Rights(actor), scope or {}
    if (scope and workflow) or ((crew or worker) and not workflow):
        raise Invalid("Name either a scope, or a workflow with its crew and worker.", field="workflow")
    if workflow:
        below = layers_of(*_staffing(rights, rights.readable(workflow, Layer.WORKFLOW).id, crew, worker))
    else:
        below = _down_to(rights.readable(reference.get("id"), reference.get("kind")))
    layers = [organization_scope(actor.organization_id), *below]
    return _preview(layers, resolve(rights, layers), budget_tokens or settings.ENGRAM_BRIEF_TOKENS)


def add_notes(actor: Actor, page: brief_page.Page) -> list[BriefNote]:
    """Put on a brief the notes that hold where the actor works, as far as they fit."""
    # A service's subject is no member of the team.
    if actor.service_id or not any_notes():
        return []
    fitting = fit(resolve_for_run(Rights(actor), layers_for(actor)), page.afford)
    if fitting:
        page.blocks.append(as_text(fitting))
    return [_brief_note(note) for note in fitting]


def _staffing(
    rights: Rights, workflow: str | UUID, crew: str | None, worker: str | None
) -> tuple[Scope, Scope | None, Scope | None]:
    """The workflow, with a crew and a worker of its factory. An agent is its own worker."""
    flow, actor = rights.find(workflow, Layer.WORKFLOW), rights.actor
    team = rights.find(crew, Layer.CREW, within=flow.parent_id) if crew else None
    job = rights.find(worker, Layer.WORKER, within=flow.parent_id) if worker else None
    if actor.is_agent:
        own = next(
            (s for s in rights.scopes.values() if (s.agent_id, s.parent_id) == (actor.user_id, flow.parent_id)), None
        )
        if job not in (None, own):
            raise Forbidden("An agent runs only as itself.", code="not_this_worker", field="worker")
        job = own
    if team and job and job.id not in team.crew:
        raise Invalid("That worker is not in that crew.", field="crew")
    return flow, team, job


def _down_to(scope: Scope) -> list[Scope]:
    if scope.kind == Layer.WORKFLOW:
        return layers_of(scope, None, None)
    if scope.kind == Layer.ORGANIZATION:
        return []
    return [*_down_to(scope.parent), scope] if scope.parent else [scope]


def _brief_note(note: Resolved) -> BriefNote:
    return BriefNote(
        id=note.reading.note.id,
        scope=name_scope(note.scope),
        title=note.wording.title,
        body=note.wording.body,
        purpose=Purpose(note.wording.purpose),
        revision=note.reading.number,
    )


def _preview(layers: Sequence[Scope], notes: Sequence[Resolved], budget: int) -> NotesPreview:
    page = brief_page.blank_page(budget)
    fitting = fit(notes, page.afford)
    fitting_ids = {note.reading.note.id for note in fitting}
    sizes = {scope.id: [note.wording.size for note in notes if note.scope.id == scope.id] for scope in layers}
    return NotesPreview(
        text=as_text(fitting),
        notes=[
            PreviewedNote(
                **dict(_brief_note(note)),
                overridden_by=name_scope(note.overridden_by) if note.overridden_by else None,
                fits=note.reading.note.id in fitting_ids,
            )
            for note in notes
        ],
        layers=[LayerSize(**dict(name_scope(s)), notes=len(sizes[s.id]), characters=sum(sizes[s.id])) for s in layers],
        tokens=count_tokens(as_text([note for note in notes if not note.overridden_by])),
        budget_tokens=budget,
        omitted=page.omitted,
        most_notes=settings.ENGRAM_LAYER_NOTES,
        most_characters=settings.ENGRAM_LAYER_CHARACTERS,
    )


def _describe(rights: Rights, contexts: Sequence[Context]) -> list[RunRecord]:
    runs = Run.objects.in_bulk([context.id for context in contexts])
    names: dict[UUID | None, ScopeName] = {scope.id: name_scope(scope) for scope in rights.scopes.values()}
    return [
        RunRecord(
            id=context.id,
            workflow=names.get(runs[context.id].workflow_id),
            crew=names.get(runs[context.id].crew_id),
            worker=names.get(runs[context.id].worker_id),
            completed_at=context.closed_at,
            created_at=context.created_at,
        )
        for context in contexts
        if context.id in runs
    ]
