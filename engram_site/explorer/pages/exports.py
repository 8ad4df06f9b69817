"""Taking your own data with you."""

from django.http import HttpResponse, HttpResponseBase
from django.urls import path

from engram_site.api.views import download_response
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, page


@page
def export(visit: Visit) -> HttpResponse:
    return visit.render("exports/page.html", held=visit.submit("summarize_export"), chosen=visit.data.get("project"))


@page  # type: ignore[arg-type]  # A streamed response passes through like any other.
def download(visit: Visit) -> HttpResponseBase:
    return download_response(visit.submit("export"))


PARTS = [
    path("export", export, name="export"),
    path("export/download", download, name="export-download"),
    Nav("Export", "export", icon="download", order=86, group="settings"),
]
