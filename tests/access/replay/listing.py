"""Every way into Engram, named as access cases name them."""

import re

from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver

from engram_site.celery import app

ANY_METHOD = "*"


def routes():
    """Each as (method, path). Where a view does not say which methods it takes, one case for its path will do."""
    return {*_urls(get_resolver().url_patterns, ""), *(("TASK", name) for name in _tasks())}


def _urls(patterns, prefix):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from _urls(pattern.url_patterns, route)
            continue
        path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", simplify_regex(route))
        view = getattr(pattern.callback, "view_class", pattern.callback)
        if hasattr(view, "endpoints"):
            yield from ((method, path.removeprefix("/api/v1/")) for method in view.endpoints)
        else:
            yield from ((method, path) for method in _methods(view))


def _methods(view):
    handled = [method for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if hasattr(view, method.lower())]
    return handled or [ANY_METHOD]


def _tasks():
    app.loader.import_default_modules()
    return [name for name in app.tasks if not name.startswith("celery.")]


def without_a_case(cases):
    covered = {(method, case.path) for case in cases for method in (case.method, ANY_METHOD)}
    return sorted(f"{method} {path}" for method, path in routes() - covered)
