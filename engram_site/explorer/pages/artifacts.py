"""Writing articles, uploading documents, and seeing what a memory cites."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import path, reverse
from django.utils.safestring import SafeString, mark_safe

from accounts.errors import Conflict, Invalid, NotFound
from actions.artifacts import MAX_FILE, Article, Saved
from actions.showing import Memory
from engram_site.api.requests.artifacts import MAX_ARTICLE
from engram_site.api.routes.artifacts import MAX_UPLOAD
from engram_site.api.views import download_response
from engram_site.explorer import words
from engram_site.explorer.parts import Nav, Panel
from engram_site.explorer.visit import Visit, change, dialog, page
from engram_site.uploads import takes_upload
from memories.artifacts.readers.formats import Format

_CHARACTERS_SHOWN = 100_000
_EDITABLE = (Format.MARKDOWN, Format.TEXT)


@page
def artifacts(visit: Visit) -> HttpResponse:
    listing = visit.submit("list_artifacts")
    busy = any(artifact.status == "pending" for artifact in listing.results)
    return visit.render("artifacts/list.html#artifacts", page=listing, busy=busy)


@page
def show(visit: Visit, id: str) -> HttpResponse:
    artifact = visit.call("get_artifact", id)
    try:
        article = visit.submit("read_artifact", id, characters=_CHARACTERS_SHOWN)
    except Conflict:
        article = None
    rendered = _rendered(article.text) if article and article.format == Format.MARKDOWN else None
    editable = artifact.format in _EDITABLE and artifact.size <= MAX_ARTICLE and article
    return visit.render("artifacts/page.html", artifact=artifact, article=article, rendered=rendered, editable=editable)


@page
def progress(visit: Visit, id: str) -> HttpResponse:
    artifact = visit.call("get_artifact", id)
    response = visit.render("artifacts/progress.html", artifact=artifact)
    if artifact.status != "pending":
        response["HX-Refresh"] = "true"
    return response


@page  # type: ignore[arg-type]  # A streamed response passes through like any other.
def download(visit: Visit, id: str) -> HttpResponseBase:
    return download_response(visit.submit("download_artifact", id))


@dialog
def write(visit: Visit, id: str | None = None) -> HttpResponse:
    if visit.is_post:
        return _kept(visit, [_submit(visit, id)])
    artifact = visit.call("get_artifact", id) if id else None
    article = _whole(visit, id) if id else None
    rendered = _rendered(article.text[:_CHARACTERS_SHOWN]) if article else ""
    return visit.render("artifacts/write.html", artifact=artifact, article=article, rendered=rendered, **_places(visit))


@change
def preview(visit: Visit) -> HttpResponse:
    text = visit.data.get("text", "")[:_CHARACTERS_SHOWN].replace("\r\n", "\n")
    return HttpResponse(_rendered(text))


@takes_upload(MAX_UPLOAD)
@dialog
def upload(visit: Visit, id: str | None = None) -> HttpResponse:
    if not visit.is_post:
        artifact = visit.call("get_artifact", id) if id else None
        return visit.render("artifacts/upload.html", artifact=artifact, limit=MAX_FILE, **_places(visit))
    files = visit.request.FILES.getlist("file")
    if not files:
        raise Invalid("Choose a file.", field="file")
    return _kept(visit, [_submit(visit, id, file=file) for file in files])


@change
def delete(visit: Visit, id: str) -> HttpResponse:
    erased = visit.call("delete_artifact", id)
    return visit.done(f"Deleted it and {words.erased(erased)}", reverse("artifacts"))


def _submit(visit: Visit, id: str | None, **fields: Any) -> Saved:
    # A box that is not ticked is not sent.
    fields["instructs"] = "instructs" in visit.data
    saved: Saved = visit.submit("add_artifact_version" if id else "save_artifact", id, **fields)
    return saved


def _kept(visit: Visit, saved: list[Saved]) -> HttpResponse:
    readers = words.who_can_read(saved[0].visible_to, visit.actor.name)
    what = f"version {saved[0].version}" if len(saved) == 1 else f"{len(saved)} files"
    to = reverse("artifact", args=[saved[0].id]) if len(saved) == 1 else reverse("artifacts")
    return visit.done(f"Saved {what}. {readers} the memories.", to)


def _whole(visit: Visit, id: str) -> Article:
    article: Article = visit.call("read_artifact", id, characters=MAX_ARTICLE)
    if article.next_offset or article.format not in _EDITABLE:
        raise Invalid("This cannot be edited here. Upload a new version instead.")
    return article


def _places(visit: Visit) -> dict[str, Any]:
    return {"places": [("home", "Home"), *visit.project_choices]}


def _rendered(markdown: str) -> SafeString:
    from memories.artifacts.readers.markdown import to_html  # Its libraries would slow every start.

    return mark_safe(to_html(markdown))


def _citation(visit: Visit, memory: Memory) -> dict[str, Any] | None:
    if not (memory.provenance and memory.provenance.citation):
        return None
    try:
        artifact = visit.call("get_artifact", memory.provenance.source)
    except NotFound:
        return None
    return {"citation": memory.provenance.citation, "artifact": artifact}


PARTS = [
    path("articles", artifacts, name="artifacts"),
    path("articles/new", write, name="artifact-write"),
    path("articles/preview", preview, name="artifact-preview"),
    path("articles/upload", upload, name="artifact-upload"),
    path("articles/<uuid:id>", show, name="artifact"),
    path("articles/<uuid:id>/progress", progress, name="artifact-progress"),
    path("articles/<uuid:id>/download", download, name="artifact-download"),
    path("articles/<uuid:id>/edit", write, name="artifact-edit"),
    path("articles/<uuid:id>/upload", upload, name="artifact-replace"),
    path("articles/<uuid:id>/delete", delete, name="artifact-delete"),
    Nav("Articles", "artifacts", icon="book", order=25, key="d"),
    Panel("artifacts/citation.html", order=19, load=_citation),
]
