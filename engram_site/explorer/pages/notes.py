"""The editor of scoped notes, and the review of proposals."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.urls import path, reverse

from accounts.errors import Invalid, NotFound
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page
from memories.artifacts.readers.document import Unreadable
from memories.artifacts.readers.formats import as_text
from notes.models import Purpose

WITHHELD = {
    "source_changed": "Its source changed, so it is withheld until a new review.",
    "repository_changed": "The repository's identity changed, so it is withheld until a new review.",
    "evidence_lost": "Its evidence is gone or out of reach, so its wording is hidden.",
}


def editor_url(scope_id: object) -> str:
    return reverse("notes", query={"scope": str(scope_id)})


def text_of(upload: UploadedFile[bytes]) -> str:
    try:
        return as_text(upload.read())
    except Unreadable as error:
        raise Invalid(f"{upload.name}: {error}", field="files") from None


def rule_files(visit: Visit) -> list[dict[str, Any]]:
    return [{"name": upload.name, "text": text_of(upload)} for upload in visit.request.FILES.getlist("files")]


def _tree(scopes: Sequence[Any], parent: UUID | None = None, depth: int = 0) -> Iterator[tuple[Any, int]]:
    for scope in scopes:
        # A repository's default workflow is of no interest until it has notes of its own.
        if scope.parent == parent and not (scope.kind == "workflow" and depth == 1 and not scope.notes):
            yield scope, depth
            yield from _tree(scopes, scope.id, depth + 1)


@page
def editor(visit: Visit) -> HttpResponse:
    scope = visit.call("get_scope", visit.data.get("scope") or "organization")
    preview = visit.call("preview_notes", scope=str(scope.id))
    notes = visit.every("list_notes", scope=str(scope.id))
    resolved = {note.id: note for note in preview.notes}
    return visit.render(
        "notes/editor.html",
        scope=scope,
        tree=list(_tree(visit.every("list_scopes"))),
        notes=[(note, resolved.get(note.id), WITHHELD.get(note.withheld)) for note in notes],
        unreviewed=[note for note in notes if note.origin == "unknown" and not note.withheld],
        archived=visit.every("list_notes", scope=str(scope.id), archived=True),
        inherited=[note for note in preview.notes if note.scope.id != scope.id],
        preview=preview,
        size=preview.layers[-1],
    )


@page
def preview(visit: Visit) -> HttpResponse:
    scopes = visit.every("list_scopes")
    names = {scope.id: scope.name for scope in scopes}
    choices = {
        kind: [(str(s.id), f"{names.get(s.parent)} / {s.name}") for s in scopes if s.kind == kind]
        for kind in ("workflow", "crew", "worker")
    }
    return visit.render("notes/preview.html", preview=visit.submit("preview_notes"), choices=choices)


@page
def note(visit: Visit, id: str) -> HttpResponse:
    current = visit.call("get_note", id)
    history = visit.submit("note_history", id)
    return visit.render("notes/note.html", note=current, page=history, why=WITHHELD.get(current.withheld))


def _form(visit: Visit, scope: Any, note: Any = None) -> HttpResponse:
    sources = visit.call("list_sources", status="ready").results
    runs = [run for run in visit.call("list_runs").results if run.completed_at and run.workflow]
    evidence = [(str(source.id), source.excerpt) for source in sources]
    evidence += [(str(run.id), f"Run of {run.workflow.name}, {run.completed_at:%d %b %H:%M}") for run in runs]
    most = settings.ENGRAM_NOTE_CHARACTERS
    return visit.render(
        "notes/form.html", scope=scope, note=note, purposes=Purpose.choices, evidence=evidence, most=most
    )


@dialog
def new(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return _form(visit, visit.call("get_scope", visit.data.get("scope") or "organization"))
    return visit.done("Saved. It is in the next brief.", editor_url(visit.submit("create_note").scope.id))


@dialog
def edit(visit: Visit, id: str) -> HttpResponse:
    if visit.is_post:
        return visit.done(f"Saved as revision {visit.submit('revise_note', id).revision}.")
    current = visit.call("get_note", id)
    if current.withheld:
        return visit.render("notes/review.html", note=current, why=WITHHELD[current.withheld], purposes=Purpose.choices)
    return _form(visit, current.scope, current)


@change
def mark_reviewed(visit: Visit) -> HttpResponse:
    return visit.done(f"Marked {visit.submit('review_imported_notes').reviewed} as reviewed.")


@change
def archive(visit: Visit, id: str) -> HttpResponse:
    visit.call("archive_note", id)
    return visit.done("Archived. Agents no longer read it.")


@change
def restore(visit: Visit, id: str) -> HttpResponse:
    return visit.done("Restored, and still withheld." if visit.call("restore_note", id).withheld else "Restored.")


@dialog
def delete(visit: Visit, id: str) -> HttpResponse:
    current = visit.call("get_note", id)
    if not visit.is_post:
        return visit.render("notes/delete.html", note=current)
    visit.submit("delete_note", id)
    return visit.done("Deleted for good.", editor_url(current.scope.id))


@change
def move(visit: Visit, id: UUID) -> HttpResponse:
    scope = visit.call("get_note", id).scope
    order = [note.id for note in visit.every("list_notes", scope=str(scope.id))]
    if id not in order:
        raise NotFound("note")
    position = order.index(id) + (-1 if visit.data.get("way") == "up" else 1)
    order.remove(id)
    order.insert(max(position, 0), id)
    visit.call("reorder_notes", scope.id, notes=[str(note_id) for note_id in order])
    return visit.done("Moved.")


@dialog
def import_files(visit: Visit) -> HttpResponse:
    scope = visit.call("get_scope", visit.data.get("scope") or "organization")
    if not visit.is_post:
        return visit.render("notes/import.html", scope=scope)
    counts = visit.submit("import_notes", files=rule_files(visit))
    told = f"Added {counts.added}, revised {counts.revised}, left {counts.unchanged} unchanged."
    return visit.done(told, editor_url(scope.id))


@change
def decide(visit: Visit, id: str) -> HttpResponse:
    if visit.data.get("decision") == "learn":
        visit.call("create_learning", id)
        return visit.done("It is a draft now. Nothing has been approved.", reverse("note-learning"))
    if visit.data.get("decision") == "reject":
        visit.call("reject_proposal", id)
        return visit.done("Rejected.", reverse("inbox"))
    visit.submit("approve_proposal", id)
    return visit.done("Approved. It is in the next brief.", reverse("inbox"))


@dialog
def proposals(visit: Visit) -> HttpResponse:
    if visit.is_post:
        return visit.done(f"Decided {visit.submit('decide_proposals').decided}.")
    return visit.render("notes/proposals.html", page=visit.submit("list_proposals"))


PARTS = [
    path("notes", editor, name="notes"),
    path("notes/preview", preview, name="notes-preview"),
    path("notes/new", new, name="note-new"),
    path("notes/import", import_files, name="notes-import"),
    path("notes/reviewed", mark_reviewed, name="notes-reviewed"),
    path("notes/proposals", proposals, name="note-proposals"),
    path("notes/proposals/<uuid:id>", decide, name="proposal-decide"),
    path("notes/<uuid:id>", note, name="note"),
    path("notes/<uuid:id>/edit", edit, name="note-edit"),
    path("notes/<uuid:id>/archive", archive, name="note-archive"),
    path("notes/<uuid:id>/restore", restore, name="note-restore"),
    path("notes/<uuid:id>/delete", delete, name="note-delete"),
    path("notes/<uuid:id>/move", move, name="note-move"),
    Nav("Team notes", "notes", icon="notes", order=42, group="organize", key="n"),
]
