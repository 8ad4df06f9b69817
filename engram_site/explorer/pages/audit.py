from typing import Any

from django.http import HttpResponse
from django.urls import path

from actions.oversight import Event
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, page
from trail.events import STRUCTURE, Outcome

_PHRASES = {
    "source.kept": "Kept a note or conversation",
    "project.created": "Started the project",
    "memory.changed": "Changed a memory’s settings",
    "memory.retired": "Retired a memory",
    "memory.restored": "Restored a memory",
    "recap.accepted": "Accepted an inbox entry",
    "recap.rejected": "Rejected an inbox entry",
    "recap.undone": "Took back a decision in the inbox",
    "checkup.started": "Started a checkup",
    "grant.made": "Shared",
    "grant.revoked": "Ended a share",
    "handoff.made": "Handed off a copy",
    "handoff.revoked": "Ended a hand-off",
    "person.signed_in": "Signed in as",
    "person.joined": "Joined as",
    "person.password_set": "Set the password of",
    "wallet.funded": "Changed the funds of",
    "wallet.capped": "Changed the spending cap of",
    "vault.store": "Stored in the vault",
    "vault.retrieve": "Fetched from the vault",
    "vault.renew": "Renewed a lease",
    "vault.prune": "Pruned from the vault",
    "vault.purge": "Purged from the vault",
    "vault.recover": "Recovered the vault",
    "capability.delegate": "Issued a capability token",
    "capability.redeem": "Redeemed a capability token",
    "capability.revoke": "Revoked a capability token",
    "model.called": "Asked the language model",
}


@page
def trail(visit: Visit) -> HttpResponse:
    events = visit.submit("list_events")
    names = {str(user.id): user.name for user in visit.every("list_users")}
    names |= {str(project.id): project.name for project in visit.projects}
    return visit.render("audit/list.html", page=events, rows=[_row(event, names) for event in events.results])


def _row(event: Event, names: dict[str, str]) -> dict[str, object]:
    """An event holds ids. Those of present users and projects are shown as their names."""
    details: dict[str, Any] = {"event": event.verb, "subject": event.subject, **event.detail}
    details |= details.pop(STRUCTURE, {})
    plain = {name: _plain(value) for name, value in details.items() if value not in (None, {})}
    about = names.get(plain.get("target") or plain.get("subject", ""))
    return {
        "event": event,
        "phrase": _PHRASES.get(event.verb) or in_words(event.verb),
        "outcome": details.get("outcome", Outcome.DONE),
        "about": about or (f"a {plain['grain']}" if "grain" in plain else ""),
        "to": names.get(plain.get("to", "")),
        "details": [(name.replace("_", " "), names.get(value, value)) for name, value in plain.items()],
    }


def in_words(verb: str) -> str:
    return verb.replace(".", " ").replace("_", " ").capitalize()


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')}: {_plain(inner)}" for name, inner in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


PARTS = [path("audit", trail, name="audit"), Nav("Audit trail", "audit", icon="history", order=85, group="settings")]
