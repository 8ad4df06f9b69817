from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt

from accounts.errors import NotFound
from engram_site.api.endpoint import Endpoint
from engram_site.api.problems import problem_response
from engram_site.api.routes import ENDPOINTS
from engram_site.api.schema import SchemaView, documented
from engram_site.api.views import EndpointView


def _patterns() -> list[URLPattern]:
    by_route: dict[str, dict[str, Endpoint]] = defaultdict(dict)
    for endpoint in ENDPOINTS.values():
        by_route[endpoint.route][endpoint.method] = endpoint
    # A literal path goes before a pattern that would swallow it.
    return [path(route, _view(by_route[route])) for route in sorted(by_route, key=lambda route: "<" in route)]


def _view(endpoints: dict[str, Endpoint]) -> Any:
    methods = {method.lower(): documented(endpoint) for method, endpoint in endpoints.items()}
    view: type[EndpointView] = type("View", (EndpointView,), {"endpoints": endpoints, **methods})
    return view.as_view()


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return problem_response(NotFound("route", "Paths have no trailing slash; /api/docs lists them."))


urlpatterns = [
    *_patterns(),
    path("schema", SchemaView.as_view(), name="schema"),
    re_path("", no_such_route),
]
