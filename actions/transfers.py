"""Offering a project to a successor, who must accept it."""

from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Forbidden, Invalid, NotFound, found
from accounts.ids import require_id
from accounts.users import find_user
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.projects import find_own_project, unique_name
from memories.models import Project
from sharing import models
from sharing.audience import readers_of
from sharing.locks import hold_users, seize
from sharing.transfers import pass_on


class Transfer(Reply):
    id: UUID
    project: str
    owner: str
    to: str
    created_at: datetime


class Transferred(Reply):
    project: str
    memories: int
    # The successor's own grants on the project or its contexts now reach them.
    visible_to: list[str]


@action(Ability.SHARE, Ability.ERASE)
def offer_project(actor: Actor, *, id: str, to: str) -> Transfer:
    """Offer a project and your project-level memories in it to a person. Nothing moves until they accept."""
    actor.require_unbound()
    project, successor = find_own_project(actor, id), find_user(to)
    if successor.is_agent or successor.id == actor.user_id:
        raise Invalid("The successor is another person.", field="to")
    # Of two offers, or an offer and a delete, one goes first.
    if not seize(Project.objects.filter(id=project.id, owner=actor.user_id)):
        raise NotFound("project")
    hold_users([actor.user_id])
    models.Transfer.objects.filter(project=project).delete()
    transfer = models.Transfer.objects.create(project=project, successor=successor)
    audit(actor, "project.offered", project.id, to=successor.id)
    return _describe(_involving(actor).get(id=transfer.id))


@action(writes=False)
def list_transfers(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Transfer]:
    """The open offers that you made or were made."""
    rows, next_cursor = newest_first([_involving(actor)], cursor, limit)
    return Page[Transfer](results=[_describe(row) for row in rows], next=next_cursor)


@action(Ability.ACCEPT)
def accept_transfer(actor: Actor, *, id: str, name: str | None = None) -> Transferred:
    """Take over an offered project, under another name if you like. Its former owner's grants end."""
    seize(Project.objects.filter(id__in=_involving(actor).filter(id=require_id(id, "transfer")).values("project")))
    transfer = _find(actor, id)
    if transfer.successor_id != actor.user_id:
        raise Forbidden("Only the successor accepts.", code="not_the_successor")
    project = transfer.project
    former_owner, project.name = project.owner_id, name or project.name
    transfer.delete()
    with unique_name(project.name):
        moved = pass_on(project, actor)
    audit(actor, "project.transferred", project.id, former_owner=former_owner, memories=len(moved))
    readers = {actor.name}.union(*readers_of(actor, moved))
    return Transferred(project=project.name, memories=len(moved), visible_to=sorted(readers))


@action(Ability.SHARE)
def cancel_transfer(actor: Actor, *, id: str) -> None:
    """Withdraw an offer that you made, or decline one."""
    transfer = _find(actor, id)
    audit(actor, "project.offer_ended", transfer.project_id)
    transfer.delete()


def _involving(actor: Actor) -> QuerySet[models.Transfer]:
    actor.require_unbound()
    transfers = models.Transfer.objects.filter(Q(successor=actor.user_id) | Q(project__owner=actor.user_id))
    return transfers.select_related("project__owner", "successor")


def _find(actor: Actor, transfer_id: str) -> models.Transfer:
    locked = _involving(actor).select_for_update(of=["self"])
    return found(locked.filter(id=require_id(transfer_id, "transfer")).first(), "transfer")


def _describe(transfer: models.Transfer) -> Transfer:
    return Transfer(
        id=transfer.id,
        project=transfer.project.name,
        owner=transfer.project.owner.name,
        to=transfer.successor.name,
        created_at=transfer.created_at,
    )
