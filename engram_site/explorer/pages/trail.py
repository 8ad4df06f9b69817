"""The sealed log behind the audit trail, and what can be saved from it."""

from io import BytesIO

from django.http import HttpResponse, HttpResponseBase
from django.urls import path

from actions.base import Download
from engram_site.api.views import download_response
from engram_site.explorer.visit import Visit, page


@page
def proof(visit: Visit) -> HttpResponse:
    checked = visit.submit("check_trail") if "start" in visit.data else None
    return visit.render("audit/proof.html#check", trail=visit.call("get_trail"), checked=checked)


@page  # type: ignore[arg-type]
def events(visit: Visit) -> HttpResponseBase:
    return download_response(visit.submit("export_events"))


@page  # type: ignore[arg-type]
def receipt(visit: Visit, id: str) -> HttpResponseBase:
    return _saved(visit.call("get_receipt", id).model_dump_json(indent=2), f"receipt-{id}.json")


@page  # type: ignore[arg-type]
def checkpoint(visit: Visit) -> HttpResponseBase:
    return _saved(visit.call("get_trail").model_dump_json(indent=2), "checkpoint.json")


def _saved(document: str, filename: str) -> HttpResponseBase:
    return download_response(Download(BytesIO(document.encode()), filename, "application/json"))


PARTS = [
    path("audit/proof", proof, name="trail"),
    path("audit/events", events, name="trail-events"),
    path("audit/checkpoint", checkpoint, name="trail-checkpoint"),
    path("audit/receipts/<uuid:id>", receipt, name="trail-receipt"),
]
