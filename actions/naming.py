"""Names of users and places for a reply, as far as its reader may know them."""

from collections.abc import Iterable
from uuid import UUID

from accounts.actor import Actor
from accounts.models import User
from memories.models import Context, Project
from sharing.places import nameable


def user_names(ids: Iterable[UUID | None]) -> dict[UUID | None, str]:
    return dict(User.objects.filter(id__in={user_id for user_id in ids if user_id}).values_list("id", "name"))


def place_names(actor: Actor, ids: Iterable[UUID | None]) -> dict[UUID | None, str]:
    wanted = {place_id for place_id in ids if place_id}
    rows = [
        row
        for model in (Project, Context)
        for row in model.objects.filter(id__in=wanted).values_list("id", "owner_id", "name")
    ]
    known = nameable(actor, [(place_id, owner_id) for place_id, owner_id, _ in rows])
    return {place_id: name for place_id, _, name in rows if place_id in known}
