"""A service's end users. Each is a user that only the service's tokens can reach, under the service's name for it."""

from dataclasses import replace
from uuid import UUID

from accounts.actor import Ability, Actor
from accounts.errors import Forbidden, Invalid
from accounts.ids import new_id
from accounts.models import User
from accounts.sql import fetch, take_turns

HEADER = "Engram-Subject"
SERVICE_ABILITIES = frozenset([Ability.RECALL, Ability.WRITE, Ability.ACCEPT, Ability.ERASE])
MAX_NAME = 255


def as_subject(holder: Actor, service_id: UUID | None, name: str | None) -> Actor:
    """Who a request acts as, given its token's holder and service, and the subject that it names."""
    if service_id is None:
        if name is not None:
            raise Invalid(f"Only a service token takes an {HEADER} header.", code="not_a_service", field=HEADER)
        return holder
    if not name:
        raise Invalid(f"A service token names an end user in the {HEADER} header.", code="no_subject", field=HEADER)
    if len(name) > MAX_NAME or not name.isprintable():
        raise Invalid(f"A subject has 1 to {MAX_NAME} printable characters, sent as UTF-8.", field=HEADER)
    # One that has never written reads as an id that owns nothing.
    user_id = _id_of(service_id, name) or new_id()
    return replace(holder, user_id=user_id, name=name, service_id=service_id, lineage=(), is_admin=False)


def require_subject(actor: Actor) -> None:
    if actor.service_id is None:
        raise Forbidden(f"This needs a service token and an {HEADER} header.", code="not_a_service")


def about_to_write(actor: Actor) -> Actor:
    """A subject is created by its first write. Its writes take turns, so none slips past its erasure."""
    if actor.service_id is None:
        return actor
    take_turns("subject", f"{actor.service_id}:{actor.name}")
    user_id = _id_of(actor.service_id, actor.name)
    if user_id is None:
        subject = User(name=actor.name, service_id=actor.service_id)
        subject.set_unusable_password()
        subject.save(force_insert=True)
        user_id = subject.id
    return replace(actor, user_id=user_id)


def is_erased(actor: Actor) -> bool:
    return actor.service_id is not None and _id_of(actor.service_id, actor.name) is None


def _id_of(service_id: UUID, name: str) -> UUID | None:
    # Exact, letter case included: these are another system's ids, and two that differ are two people.
    rows = fetch("SELECT id FROM accounts_user WHERE service_id = %s AND name = %s", [service_id, name])
    return rows[0][0] if rows else None
