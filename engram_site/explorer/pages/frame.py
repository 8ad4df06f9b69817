"""What the frame around every page asks for: news, and undo."""

from django.http import HttpResponse, JsonResponse
from django.urls import path

from engram_site.explorer import undo
from engram_site.explorer.shell import counts_for
from engram_site.explorer.visit import Visit, change, page


@page
def pulse(visit: Visit) -> HttpResponse:
    """Polled by each visible tab. It names its own project, since another tab may have switched the session's."""
    visit.look_everywhere()
    arrived = visit.submit("count_arrivals").memories
    return JsonResponse({"counts": counts_for(visit), "arrived": arrived, "now": visit.began})


@change
def take_back(visit: Visit) -> HttpResponse:
    visit.look_everywhere()
    for step in undo.take(visit.request, visit.data.get("ticket", "")):
        visit.call(step.endpoint, step.id, **step.data)
    return visit.done("Undone.")


PARTS = [path("pulse", pulse, name="pulse"), path("undo", take_back, name="undo")]
