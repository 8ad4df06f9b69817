"""Services, which keep an isolated memory for each of an application's own end users."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from accounts import models
from accounts.actor import Ability, Actor
from accounts.audit import audit, audit_each
from accounts.errors import Conflict, Forbidden, Invalid, found
from accounts.ids import parse_id
from accounts.subjects import require_subject
from accounts.users import named
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.sources import Erased
from memories.erasure import erase_where
from memories.files import remove_folder_of
from memories.models import Context, Project, StoredFile


class Service(Reply):
    id: UUID
    name: str
    subjects: int
    created_at: datetime


class Subject(Reply):
    name: str
    created_at: datetime


@action(Ability.SHARE, writes=False)
def list_services(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Service]:
    """Your services. One is made by its first token, and outlives its tokens."""
    rows, next_cursor = newest_first([_owned(actor)], cursor, limit)
    sizes = dict(models.User.objects.filter(service__in=rows).values_list("service").annotate(Count("id")))
    results = [Service(id=r.id, name=r.name, subjects=sizes.get(r.id, 0), created_at=r.created_at) for r in rows]
    return Page[Service](results=results, next=next_cursor)


@action(Ability.SHARE, writes=False)
def list_subjects(actor: Actor, *, id: str, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Subject]:
    """The subjects of one of your services, newest first."""
    rows, next_cursor = newest_first([_find(actor, id).subjects.all()], cursor, limit)
    return Page[Subject](results=[Subject(name=row.name, created_at=row.created_at) for row in rows], next=next_cursor)


@action(Ability.SHARE, Ability.ERASE)
def delete_service(actor: Actor, *, id: str) -> Erased:
    """Erase a service of yours and all of its subjects. Revoke its tokens first."""
    service = _find(actor, id)
    if service.tokens.exists():
        raise Conflict("Revoke the service's tokens first.", code="in_use")
    erased = _erase(actor, list(service.subjects.values_list("id", flat=True)))
    audit(actor, "service.deleted", service.id, memories=erased)
    service.delete()
    return Erased(erased=erased, remaining_sources=[])


@action(Ability.ERASE)
def erase_subject(actor: Actor) -> Erased:
    """With a service token: erase the subject that the request names, and everything that it kept."""
    require_subject(actor)
    return Erased(erased=_erase(actor, [actor.user_id]), remaining_sources=[])


def service_called(actor: Actor, name: str) -> models.Service:
    """The actor's service of this name, made if it is new. A token for it reaches all of its subjects."""
    actor.require(Ability.SHARE)
    if actor.is_agent:
        raise Forbidden("A service belongs to a person.", code="too_much_reach", field="service")
    if parse_id(name):
        raise Invalid("A service's label is a name, and this is an id.", field="label")
    return _owned(actor).get_or_create(name__iexact=name, defaults={"name": name, "owner_id": actor.user_id})[0]


def _owned(actor: Actor) -> QuerySet[models.Service]:
    actor.require_unbound()
    return models.Service.objects.filter(owner=actor.user_id)


def _find(actor: Actor, reference: str) -> models.Service:
    return found(_owned(actor).filter(named(reference)).first(), "service")


def _erase(actor: Actor, subjects: Sequence[UUID]) -> int:
    theirs = Q(owner__in=subjects)
    erased = erase_where(actor, theirs)
    for model in (StoredFile, Context, Project):
        model.objects.filter(theirs).delete()
    models.User.objects.filter(id__in=subjects).delete()
    audit_each(actor, "subject.erased", subjects)
    # Before the commit: the sweep of stray files looks only in the folders of users who exist.
    for subject in subjects:
        remove_folder_of(subject)
    return erased
