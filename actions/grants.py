"""Turning the second key."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal
from uuid import UUID

from accounts.actor import Ability, Actor, Place
from accounts.audit import audit
from accounts.errors import Invalid, NotFound
from accounts.ids import require_id
from accounts.users import find_user
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.finding import find_memories
from actions.handoffs import end_handoff
from actions.naming import place_names, user_names
from memories.models import Memory
from sharing.grants import Target, Terms, end_grants, give, made_by, no_later_than_its_task, unexpired
from sharing.loans import share
from sharing.locks import hold_users
from sharing.models import GRANT_MODELS, AnyGrant, ContextGrant, MemoryGrant, ProjectGrant
from sharing.places import find_context, find_project, hold_open, working_anywhere


class Grant(Reply):
    id: UUID
    to: str
    grantor: str
    owner: str
    grain: Literal["memory", "context", "project"]
    # The id of what is granted, and its name if it is a place.
    target: UUID
    memory: UUID | None
    context: str | None
    project: str | None
    pin_project: str | None
    pin_context: str | None
    expires_at: datetime | None
    may_delegate: bool
    # For a loan, the grant that it hangs on.
    parent: UUID | None
    reason: str
    created_at: datetime

    @property
    def can_be_made_again(self) -> bool:
        """Exactly, from these fields, once revoked. Loans end with their grant, and a pin's name may be ambiguous."""
        return not (self.parent or self.may_delegate or self.pin_project or self.pin_context)


class Granted(Reply):
    grants: list[Grant]


class Revoked(Reply):
    id: UUID


@action(Ability.SHARE)
def grant(
    actor: Actor,
    *,
    to: Sequence[str],
    memory: str | None = None,
    context: str | None = None,
    project: str | None = None,
    pin_project: str | None = None,
    pin_context: str | None = None,
    expires_at: datetime | None = None,
    may_delegate: bool = False,
    reason: str = "",
) -> Granted:
    """Let each named user recall one memory, or your memories in a context or project that are exposed to it."""
    pin = _pin(actor, pin_project, pin_context)
    terms = Terms(pin, no_later_than_its_task(pin.context, expires_at), may_delegate, reason)
    grantees = {user.id: user for user in map(find_user, to)}
    if memory:
        hold_users([actor.user_id, *grantees])
    # An agent that lends for a context works there, so what is pinned there is within its reach.
    lender = replace(actor, default_context=str(terms.pin.context)) if terms.pin.context else actor
    target = find_target(lender if memory else actor, memory=memory, context=context, project=project)
    grants = []
    for grantee in grantees.values():
        made = (
            share(actor, grantee, target, terms) if isinstance(target, Memory) else give(actor, grantee, target, terms)
        )
        audit(actor, "grant.made", made.id, to=grantee.id, grain=made.grain, target=target.id)
        grants.append(made)
    return Granted(grants=describe_grants(actor, grants))


@action(Ability.SHARE)
def revoke(actor: Actor, *, id: str) -> Revoked:
    """End a grant, a loan of one of your memories, or a hand-off. It holds from the next request."""
    grant_id = require_id(id, "grant")
    if any(end_grants(made_by(actor, model).filter(id=grant_id)) for model in GRANT_MODELS):
        audit(actor, "grant.revoked", grant_id)
        return Revoked(id=grant_id)
    try:
        end_handoff(actor, id=id)
    except NotFound:
        raise NotFound("grant") from None
    return Revoked(id=grant_id)


@action(writes=False)
def list_grants(
    actor: Actor,
    *,
    to: str | None = None,
    received: bool = False,
    place: UUID | None = None,
    ids: Sequence[UUID] | None = None,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Grant]:
    """What you share, loans of your memories included; with `received`, what others share with you."""
    if received:
        actor.require_unbound()
        # A pinned memory exists for its grantee only in that place, and this list is in none.
        sets = [
            unexpired(MemoryGrant).filter(user=actor.user_id, handoff=None, pin_project=None, pin_context=None),
            *(unexpired(model).filter(user=actor.user_id) for model in (ContextGrant, ProjectGrant)),
        ]
    else:
        sets = [made_by(actor, model) for model in GRANT_MODELS]
    if to:
        grantee = find_user(to)
        sets = [grants.filter(user=grantee) for grants in sets]
    if place:
        sets = [grants.filter(content_object=place) for grants in sets if grants.model is not MemoryGrant]
    if ids is not None:
        sets = [grants.filter(id__in=ids) for grants in sets]
    rows, next_cursor = newest_first(sets, cursor, limit)
    return Page[Grant](results=describe_grants(actor, rows), next=next_cursor)


def find_target(actor: Actor, *, memory: str | None, context: str | None, project: str | None) -> Target:
    if [bool(memory), bool(context), bool(project)].count(True) != 1:
        raise Invalid("Name exactly one of memory, context and project.", code="one_target")
    if memory:
        return find_memories(working_anywhere(actor), [memory], lock=True)[0]
    if context:
        return find_context(actor, context)
    target = find_project(actor, str(project))
    if actor.binding.context:
        actor.require_unbound()
    return target


def _pin(actor: Actor, project: str | None, context: str | None) -> Place:
    if context:
        pin = find_context(actor, context, project).place
        if project and pin.project != find_project(actor, project).id:
            raise Invalid("That context is not in that project.", field="pin_context")
    else:
        pin = find_project(actor, project).place if project else Place()
    hold_open(pin)
    return pin


def describe_grants(actor: Actor, grants: Sequence[AnyGrant]) -> list[Grant]:
    users = user_names(user for g in grants for user in (g.user_id, g.grantor_id, g.owner_id))
    on_places = {g.id: g.content_object_id for g in grants if not isinstance(g, MemoryGrant)}
    places = place_names(
        actor, [*on_places.values(), *(p for g in grants for p in (g.pin_project_id, g.pin_context_id))]
    )
    serials = [g.content_object_id for g in grants if isinstance(g, MemoryGrant)]
    memory_ids = dict(Memory.objects.filter(serial__in=serials).values_list("serial", "id"))
    return [
        Grant(
            id=g.id,
            to=users[g.user_id],
            grantor=users[g.grantor_id],
            owner=users[g.owner_id],
            grain=g.grain,  # type: ignore[arg-type]
            target=memory_ids[g.content_object_id] if isinstance(g, MemoryGrant) else g.content_object_id,
            memory=memory_ids[g.content_object_id] if isinstance(g, MemoryGrant) else None,
            context=places.get(g.content_object_id) if isinstance(g, ContextGrant) else None,
            project=places.get(g.content_object_id) if isinstance(g, ProjectGrant) else None,
            # Where the name is not the caller's to know, the id still says that there is a pin.
            pin_project=places.get(g.pin_project_id, str(g.pin_project_id)) if g.pin_project_id else None,
            pin_context=places.get(g.pin_context_id, str(g.pin_context_id)) if g.pin_context_id else None,
            expires_at=g.expires_at,
            may_delegate=g.may_delegate,
            parent=g.parent_id,
            reason=g.reason if actor.user_id in (g.grantor_id, g.owner_id) else "",
            created_at=g.created_at,
        )
        for g in grants
    ]
