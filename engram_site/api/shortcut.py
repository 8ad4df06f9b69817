"""Takes API requests straight to their views, past the middleware that only pages need."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import ResolverMatch, resolve

from memories.language_model.consulting import consulting

PREFIX = "/api/v1/"
# Nothing that the API answers is a page, so a browser may load nothing for it.
_POLICY = "default-src 'none'; frame-ancestors 'none'"

View = Callable[[HttpRequest], HttpResponseBase]

# Only paths without a parameter, so no caller can make it grow.
_resolved: dict[str, ResolverMatch] = {}


def skip_page_middleware(page: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return _answer(request) if request.path_info.startswith(PREFIX) else page(request)

    return middleware


@consulting
def _answer(request: HttpRequest) -> HttpResponseBase:
    match = request.resolver_match = _resolved.get(request.path_info) or _resolve(request.path_info)
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if isinstance(response, SimpleTemplateResponse):
        response.render()
    response["Content-Security-Policy"] = _POLICY
    return response


def _resolve(path: str) -> ResolverMatch:
    match = resolve(path)
    if path == f"/{match.route}" and not match.kwargs:
        _resolved[path] = match
    return match
