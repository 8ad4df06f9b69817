"""Where notes live and how they travel: scopes, packs, factory versions and learning candidates."""

import json
from io import BytesIO
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import path, reverse

from accounts.errors import Invalid
from actions.base import Download
from engram_site.api.views import download_response
from engram_site.explorer.pages.notes import editor_url, rule_files, text_of
from engram_site.explorer.visit import Visit, change, dialog, page

_INSIDE = {"workspace": ["factory"], "factory": ["workflow", "crew", "worker"]}
_LEARNING_STEPS = {
    "review": ("review_learning", "Your review is recorded."),
    "evaluate": ("evaluate_learning", "The evaluation is recorded."),
    "release": ("release_learning", "Released. It is in the worker's next brief."),
    "discard": ("discard_learning", "Discarded."),
}


def _choices(scopes: list[Any], kind: str) -> list[tuple[str, str]]:
    return [(str(scope.id), scope.name) for scope in scopes if scope.kind == kind]


@dialog
def new(visit: Visit) -> HttpResponse:
    if visit.is_post:
        return visit.done("Created.", editor_url(visit.submit("create_scope").id))
    parent = visit.call("get_scope", visit.data["parent"]) if visit.data.get("parent") else None
    kinds = [(kind, kind.title()) for kind in _INSIDE.get(parent.kind if parent else "", ["workspace"])]
    return visit.render("notes/new_scope.html", parent=parent, kinds=kinds)


@dialog
def connect(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("notes/connect.html")
    connected = visit.submit("connect_repository", files=rule_files(visit))
    return visit.done("Connected. Coding sessions in it read its notes.", editor_url(connected.repository.id))


@dialog
def settings(visit: Visit, id: str) -> HttpResponse:
    scope = visit.call("get_scope", id)
    if visit.is_post:
        _save(visit, scope)
        return visit.done("Saved.")
    scopes = visit.every("list_scopes")
    repositories = dict(_choices(scopes, "repository"))
    first = str(scope.repositories[0]) if scope.repositories else ""
    if first:
        repositories.setdefault(first, "(removed or suspended)")
    return visit.render(
        "notes/settings.html",
        scope=scope,
        workers=[other for other in scopes if other.kind == "worker" and other.parent == scope.parent],
        repositories=list(repositories.items()),
        first=first,
        versions=visit.call("list_factory_versions", id).results if scope.kind == "factory" else [],
    )


def _save(visit: Visit, scope: Any) -> None:
    if scope.kind == "repository":
        visit.submit("update_repository", scope.id)
    elif scope.kind == "workflow":
        chosen = visit.data.get("repository")
        others = [str(other) for other in scope.repositories[1:]]
        visit.submit("update_scope", scope.id, repositories=[chosen, *others] if chosen else [])
    elif scope.kind == "crew":
        visit.submit("update_scope", scope.id, members=visit.data.getlist("members"))
    else:
        visit.submit("update_scope", scope.id)


@change
def set_role(visit: Visit, id: str) -> HttpResponse:
    visit.submit("set_role", id)
    return visit.done("The role is set.")


@change
def remove(visit: Visit, id: str) -> HttpResponse:
    visit.submit("remove_scope", id)
    return visit.done("Removed, with its notes.", reverse("notes"))


@page  # type: ignore[arg-type]
def export(visit: Visit, id: str) -> HttpResponseBase:
    document = visit.submit("export_factory", id).model_dump_json(indent=2)
    return download_response(Download(BytesIO(document.encode()), "factory-notes.json", "application/json"))


@change
def save_version(visit: Visit, id: str) -> HttpResponse:
    saved = visit.call("save_factory_version", id)
    return visit.done(f"Saved version {saved.version}: {saved.notes} held, {saved.omitted} omitted.")


@change
def restore(visit: Visit, id: str) -> HttpResponse:
    layers = None
    for upload in visit.request.FILES.getlist("file"):
        try:
            layers = json.loads(text_of(upload))["layers"]
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Invalid("This is not a factory's export.", field="file") from None
    done = visit.submit("restore_factory", id, layers=layers)
    return visit.done(f"Wrote {done.written}, archived {done.archived}, kept {done.kept}, skipped {done.skipped}.")


@page
def packs(visit: Visit) -> HttpResponse:
    workspaces = [scope for scope in visit.every("list_scopes", kind="workspace") if scope.editable]
    return visit.render(
        "notes/packs.html", page=visit.submit("list_packs"), workspaces=_choices(workspaces, "workspace")
    )


@dialog
def publish(visit: Visit) -> HttpResponse:
    if visit.is_post:
        return visit.done(f"Published version {visit.submit('publish_pack').version}. No guidance changed.")
    own = [note for note in visit.every("list_notes") if note.editable and note.origin != "unknown"]
    portable = [note for note in own if not note.evidence and note.scope.kind != "repository"]
    return visit.render("notes/publish.html", notes=portable)


@change
def install(visit: Visit, id: str) -> HttpResponse:
    done = visit.submit("install_pack", id)
    return visit.done(f"Installed: {done.added} added, {len(done.skipped)} skipped because the title was taken.")


@change
def uninstall(visit: Visit, id: str) -> HttpResponse:
    done = visit.submit("uninstall_pack", id)
    return visit.done(f"Uninstalled: {done.archived} archived, {done.kept} kept because of edits.")


@page
def learning(visit: Visit) -> HttpResponse:
    return visit.render("notes/learning.html", page=visit.submit("list_learning"))


@change
def advance(visit: Visit, id: str) -> HttpResponse:
    if not (step := _LEARNING_STEPS.get(visit.data.get("step", ""))):
        raise Invalid(f"Choose one of: {', '.join(_LEARNING_STEPS)}.", field="step")
    visit.submit(step[0], id)
    return visit.done(step[1])


PARTS = [
    path("notes/scopes/new", new, name="scope-new"),
    path("notes/scopes/connect", connect, name="repository-connect"),
    path("notes/scopes/<uuid:id>", settings, name="scope-settings"),
    path("notes/scopes/<uuid:id>/roles", set_role, name="scope-role"),
    path("notes/scopes/<uuid:id>/remove", remove, name="scope-remove"),
    path("notes/scopes/<uuid:id>/export", export, name="factory-export"),
    path("notes/scopes/<uuid:id>/versions", save_version, name="factory-save"),
    path("notes/scopes/<uuid:id>/restore", restore, name="factory-restore"),
    path("notes/packs", packs, name="note-packs"),
    path("notes/packs/publish", publish, name="pack-publish"),
    path("notes/packs/<uuid:id>/install", install, name="pack-install"),
    path("notes/packs/<uuid:id>/uninstall", uninstall, name="pack-uninstall"),
    path("notes/learning", learning, name="note-learning"),
    path("notes/learning/<uuid:id>", advance, name="learning-step"),
]
