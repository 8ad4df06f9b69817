from django.http import HttpResponse
from django.urls import path

from actions.oversight import Event
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, page

_PHRASES = {
    "source.kept": "Kept a note or conversation",
    "grant.made": "Shared something",
    "grant.revoked": "Ended a share",
    "handoff.made": "Handed off a copy",
    "handoff.revoked": "Ended a hand-off",
    "person.signed_in": "Signed in",
    "person.joined": "Joined",
    "person.password_set": "Set a password",
}


@page
def trail(visit: Visit) -> HttpResponse:
    events = visit.submit("list_events")
    return visit.render("audit/list.html", page=events, rows=[_row(event) for event in events.results])


def _row(event: Event) -> tuple[Event, str, list[tuple[str, object]]]:
    phrase = _PHRASES.get(event.verb) or event.verb.replace(".", " ").replace("_", " ").capitalize()
    details = {"event": event.verb, "subject": event.subject, **event.detail}
    return event, phrase, [(name, _plain(value)) for name, value in details.items() if value is not None]


def _plain(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


PARTS = [path("audit", trail, name="audit"), Nav("Audit trail", "audit", icon="history", order=85, group="settings")]
