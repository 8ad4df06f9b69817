"""An endpoint ties a method and path to an action and the serializer of its arguments."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.db import OperationalError

from accounts import subjects
from accounts.actor import Ability, Actor
from accounts.disk import is_disk_full
from accounts.errors import Failure, Invalid, Refusal, Unavailable
from accounts.tokens import authenticated, bearer_secret
from actions.base import Download, Reply
from engram_site.api.fields import Line, Strict
from engram_site.api.parsing import parse
from engram_site.api.requests.common import Nothing, Placed

logger = logging.getLogger(__name__)


class _Identified(Strict):
    id = Line()


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    action: Callable[..., Reply | Download | None]
    serializer: type[Strict] = Nothing
    status: int = 200
    # For an endpoint that takes a file: the most bytes that its request may have.
    max_upload: int = 0

    @property
    def name(self) -> str:
        return self.action.__name__

    @property
    def abilities(self) -> frozenset[Ability]:
        return frozenset(vars(self.action)["abilities"])

    @property
    def writes(self) -> bool:
        return bool(vars(self.action)["writes"])

    @property
    def for_subjects(self) -> bool:
        return bool(vars(self.action)["for_subjects"])

    @property
    def takes_id(self) -> bool:
        return "{id}" in self.path

    @property
    def route(self) -> str:
        return re.sub(r"{(\w+)}", r"<str:\1>", self.path)

    def call(
        self, actor: Actor, data: Mapping[str, Any], object_id: Any = None, *, alone: bool = False
    ) -> Reply | Download | None:
        """`alone` spares a savepoint, for a call inside `caller` whose refusal nobody catches."""
        # A token that may not do this learns so before it learns what its arguments lack.
        actor.require(*self.abilities)
        identity = parse(_Identified, {"id": object_id}) if self.takes_id else {}
        action: Callable[..., Reply | Download | None] = vars(self.action)["alone"] if alone else self.action
        return action(actor, **parse(self.serializer, data), **identity)


@contextmanager
def caller(headers: Mapping[str, str], *, over_mcp: bool = False) -> Iterator[Actor]:
    """The actor behind a request, inside the request's one transaction. Whatever goes wrong leaves as a `Refusal`."""
    try:
        secret = bearer_secret(headers.get("Authorization", ""))
        with authenticated(secret, _header(headers, subjects.HEADER), over_mcp=over_mcp) as actor:
            yield _with_session_defaults(actor, headers)
    except Refusal:
        raise
    except Exception as error:
        logger.exception("A request failed")
        raise _refusal_for(error) from None


def _refusal_for(error: Exception) -> Refusal:
    again = "Send it again, with the same Idempotency-Key."
    if is_disk_full(error):
        return Unavailable(f"The server's disk is full. Tell its operator. {again}", code="disk_full")
    if isinstance(error, OperationalError):
        return Unavailable(f"The database could not complete this. {again}")
    if isinstance(error, TooManyFieldsSent):
        return Invalid("A query may have 1,000 parameters at most.", code="malformed")
    return Failure()


def _header(headers: Mapping[str, str], name: str) -> str | None:
    # Servers hand over header bytes as Latin-1, and clients send names as UTF-8.
    try:
        return headers[name].encode("latin-1").decode().strip(" \t") if name in headers else None
    except UnicodeError:
        raise Invalid(f"Send the {name} header as UTF-8.", field=name) from None


def _with_session_defaults(actor: Actor, headers: Mapping[str, str]) -> Actor:
    given = {name: value for name in ("project", "context") if (value := _header(headers, f"Engram-{name.title()}"))}
    if not given:
        return actor
    place = parse(Placed, given)
    return replace(actor, default_project=place.get("project"), default_context=place.get("context"))
