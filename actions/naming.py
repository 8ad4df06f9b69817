"""Names of users and places for a reply, as far as its reader may know them."""

from collections.abc import Iterable
from uuid import UUID

from accounts.actor import Actor
from accounts.sql import fetch
from sharing.places import nameable

_PLACES = """SELECT id, owner_id, name FROM memories_project WHERE id = ANY(%(ids)s::uuid[])
    UNION ALL SELECT id, owner_id, name FROM memories_context WHERE id = ANY(%(ids)s::uuid[])"""


def user_names(ids: Iterable[UUID | None]) -> dict[UUID | None, str]:
    wanted = list(set(filter(None, ids)))
    return dict(fetch("SELECT id, name FROM accounts_user WHERE id = ANY(%s::uuid[])", [wanted]) if wanted else ())


def place_names(actor: Actor, ids: Iterable[UUID | None]) -> dict[UUID | None, str]:
    wanted = list(set(filter(None, ids)))
    rows = fetch(_PLACES, {"ids": wanted}) if wanted else []
    known = nameable(actor, [(place_id, owner_id) for place_id, owner_id, _ in rows])
    return {place_id: name for place_id, _, name in rows if place_id in known}
