"""How much is kept, what waits for the worker, and what failed."""

from datetime import timedelta

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path
from django.utils import timezone

from actions.store import Store
from engram_site.api.requests.common import MAX_LIMIT
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, page

_LONG_WAIT = timedelta(minutes=5)


@page
def system(visit: Visit) -> HttpResponse:
    store: Store = visit.call("get_store")
    return visit.render(
        "system/page.html#state",
        store=store,
        memories=sum(store.memories.values()),
        slow=store.waiting_since and timezone.now() - store.waiting_since > _LONG_WAIT,
        page=visit.submit("list_sources", status="failed"),
    )


@change
def retry_all(visit: Visit) -> HttpResponse:
    failed = visit.call("list_sources", status="failed", limit=MAX_LIMIT).results
    for source in failed:
        visit.call("retry_source", source.id)
    return visit.done(f"Engram is trying {len(failed)} source{pluralize(len(failed))} again.")


PARTS = [
    path("system", system, name="system"),
    path("system/retry", retry_all, name="system-retry"),
    Nav("System", "system", icon="database", order=87, group="settings"),
]
