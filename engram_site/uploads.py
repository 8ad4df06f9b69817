"""Who may send a body past the usual limit. This is decided from the headers, before any of the body is read."""

from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from accounts.errors import Unauthenticated
from engram_site.api.endpoint import caller
from engram_site.sessions import tenant_middleware

View = TypeVar("View", bound=Callable[..., HttpResponse])


def takes_upload(max_bytes: int) -> Callable[[View], View]:
    """Let a signed-in person send this page a multipart body of this size."""

    def mark(view: View) -> View:
        vars(view)["max_upload"] = max_bytes
        return view

    return mark


def upload_limit(request: HttpRequest) -> int:
    """The most bytes that this multipart request may have. Refuses a caller who could not use its route."""
    try:
        view = resolve(request.path_info).func
    except Resolver404:
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    endpoint = getattr(getattr(view, "cls", None), "endpoints", {}).get(request.method)
    if endpoint and endpoint.max_upload:
        with caller(request.headers) as actor:
            actor.require(*endpoint.abilities)
        return int(endpoint.max_upload)
    if limit := getattr(view, "max_upload", 0):
        _require_session(request)
    return int(limit or settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def _require_session(request: HttpRequest) -> None:
    def check(request: HttpRequest) -> HttpResponse:
        if not auth.get_user(request).is_authenticated:
            raise Unauthenticated("Sign in again, then repeat the upload.")
        return HttpResponse()

    SessionMiddleware(check).process_request(request)
    tenant_middleware(check)(request)
