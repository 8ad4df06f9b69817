"""How a request that failed is shown: to htmx as plain words for the script to place, else as a page."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from accounts.errors import Failure, Forbidden, Invalid, NotFound, Refusal
from engram_site.api.parsing import InvalidFields

_HEADINGS = {403: "That is not allowed", 404: "Nothing here", 500: "Something went wrong"}


def is_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def in_words(refusal: Refusal) -> str:
    if isinstance(refusal, InvalidFields):
        return " ".join(f"{name.replace('_', ' ').capitalize()}: {why}" for name, why in refusal.errors.items())
    if isinstance(refusal, NotFound):
        # Its advice is written for callers of the API.
        return f"{refusal.detail.partition('. ')[0].rstrip('.')}."
    return refusal.detail


def refused(request: HttpRequest, refusal: Refusal, visit: object = None) -> HttpResponse:
    if is_htmx(request):
        headers = {"Engram-Field": refusal.field or ""}
        return HttpResponse(in_words(refusal), "text/plain; charset=utf-8", refusal.status, headers=headers)
    context = {
        "visit": visit,
        "frame": "explorer/page.html" if visit else "explorer/outside.html",
        "heading": _HEADINGS.get(refusal.status, "That did not work"),
        "detail": in_words(refusal),
        "status": refusal.status,
    }
    # Without a visit the page needs neither session nor database, which may be what failed.
    page = render_to_string("explorer/error.html", context, request if visit else None)
    return HttpResponse(page, status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, Invalid("This request is too large or malformed, or names a host that is not allowed."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, Forbidden("You cannot do this here."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, NotFound("page"))


def server_error(request: HttpRequest) -> HttpResponse:
    return refused(request, Failure())
