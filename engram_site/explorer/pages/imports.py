"""The drop zone, and each import's progress and report."""

from django.conf import settings
from django.http import HttpResponse
from django.urls import path, reverse

from accounts.errors import Invalid, NotFound
from engram_site.api.routes.imports import MAX_UPLOAD
from engram_site.explorer import words
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, go, page
from engram_site.uploads import takes_upload

_PASSED_OVER = {"known": "imported before", "deleted": "stay deleted"}
_DATE_ORDERS = [("dmy", "Day first: 1 February"), ("mdy", "Month first: January 2")]


@page
def imports(visit: Visit) -> HttpResponse:
    listing = visit.submit("list_imports")
    return visit.render(
        "imports/list.html#imports",
        page=listing,
        busy=any(run.status == "pending" for run in listing.results),
        places=[("home", "Home"), *visit.project_choices],
        date_orders=_DATE_ORDERS,
        limit=settings.ENGRAM_IMPORT_MAX_MB * 2**20,
    )


@takes_upload(MAX_UPLOAD)
@change
def start(visit: Visit) -> HttpResponse:
    if not (file := visit.request.FILES.get("file")):
        raise Invalid("Choose a file or a folder.", field="file")
    return go(visit.request, reverse("import", args=[visit.submit("start_import", file=file).id]))


@page
def show(visit: Visit, id: str) -> HttpResponse:
    try:
        run = visit.call("get_import", id)
    except NotFound:
        if not visit.is_htmx:
            raise
        # It was being undone while this page watched.
        return go(visit.request, reverse("imports"))
    counts = [(_PASSED_OVER.get(name, name.replace("_", " ")), count) for name, count in run.counts.items()]
    return visit.render("imports/page.html#report", run=run, counts=counts)


@change
def resume(visit: Visit, id: str) -> HttpResponse:
    visit.call("resume_import", id)
    return visit.done("It goes on from where it stopped.")


@change
def undo(visit: Visit, id: str) -> HttpResponse:
    undone = visit.call("undo_import", id)
    message = f"Removed the import and {words.memories(undone.erased)}." if undone.finished else "It is being undone."
    return visit.done(message, reverse("imports"))


PARTS = [
    path("imports", imports, name="imports"),
    path("imports/new", start, name="import-start"),
    path("imports/<uuid:id>", show, name="import"),
    path("imports/<uuid:id>/resume", resume, name="import-resume"),
    path("imports/<uuid:id>/undo", undo, name="import-undo"),
    Nav("Import", "imports", icon="file-import", order=80, group="organize"),
]
