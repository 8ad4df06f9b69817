"""Taking back the last change. The session keeps the actions that would, and they are checked like any others."""

import secrets
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest

from accounts.errors import Forbidden

_KEY = "undo"
_SECONDS = 600


class Step(NamedTuple):
    """The arguments of one `Visit.call`, as JSON values."""

    endpoint: str
    id: str | None = None
    data: Mapping[str, Any] = {}


def offer(request: HttpRequest, steps: Sequence[Step]) -> str:
    """Returns the ticket that names this offer, so that a button in an older tab cannot undo a later change."""
    ticket = secrets.token_hex(8)
    request.session[_KEY] = {"ticket": ticket, "steps": steps, "until": time.time() + _SECONDS}
    return ticket


def take(request: HttpRequest, ticket: str) -> list[Step]:
    offered = request.session.get(_KEY)
    if not offered or offered["ticket"] != ticket or offered["until"] < time.time():
        raise Forbidden("Only your last change can be undone, once, and for ten minutes.", code="not_undoable")
    del request.session[_KEY]
    return [Step(*step) for step in offered["steps"]]
