from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import models
from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import found
from accounts.ids import require_id
from accounts.passwords import set_password
from accounts.secrets import digest, new_secret, organization_of
from accounts.tenancy import tenant
from accounts.users import check_name, create_user, name_taken, present_users
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first

_ASK_AGAIN = "invitation: it was used, withdrawn or has expired"


class Invitation(Reply):
    id: UUID
    name: str
    admin: bool
    organization: str
    expires_at: datetime


class NewInvitation(Invitation):
    url: str


@action(Ability.APPROVE)
def invite(actor: Actor, *, name: str, admin: bool = False) -> NewInvitation:
    """As an admin, make a one-time link with which a new person joins and chooses a password."""
    actor.require_admin()
    if present_users().filter(name__iexact=check_name(name)).exists():
        raise name_taken(name)
    models.Invitation.objects.filter(name__iexact=name).delete()
    secret = new_secret(actor.organization_id)
    invitation = models.Invitation.objects.create(
        name=name,
        is_admin=admin,
        invited_by_id=actor.user_id,
        digest=digest(secret),
        expires_at=timezone.now() + timedelta(days=settings.ENGRAM_INVITATION_DAYS),
    )
    audit(actor, "person.invited", invitation.id, admin=admin)
    return NewInvitation(**dict(_describe(invitation)), url=f"{settings.ENGRAM_URL}/join/{secret}")


@action(Ability.APPROVE, writes=False)
def list_invitations(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Invitation]:
    """As an admin, the invitations that are still open."""
    actor.require_admin()
    rows, next_cursor = newest_first([_open()], cursor, limit)
    return Page[Invitation](results=[_describe(row) for row in rows], next=next_cursor)


@action(Ability.APPROVE)
def withdraw_invitation(actor: Actor, *, id: str) -> None:
    """As an admin, make an invitation's link stop working."""
    actor.require_admin()
    invitation = found(_open().filter(id=require_id(id, "invitation")).first(), "invitation")
    audit(actor, "person.invitation_withdrawn", invitation.id)
    invitation.delete()


def read_invitation(*, secret: str) -> Invitation:
    with tenant(found(organization_of(secret), _ASK_AGAIN)):
        return _describe(found(_open().filter(digest=digest(secret)).first(), _ASK_AGAIN))


def accept_invitation(*, secret: str, password: str | None) -> models.User:
    """Without a password, the caller gives the new person another way in."""
    with tenant(found(organization_of(secret), _ASK_AGAIN)), transaction.atomic():
        invitation = found(_open().select_for_update(of=["self"]).filter(digest=digest(secret)).first(), _ASK_AGAIN)
        person = create_user(invitation.name, is_admin=invitation.is_admin)
        if password is not None:
            set_password(person, password)
        audit(Actor.of(person), "person.joined", person.id, invited_by=invitation.invited_by_id)
        invitation.delete()
        return person


def _open() -> QuerySet[models.Invitation]:
    # An invitation is only as good as the admin behind it.
    return models.Invitation.objects.select_related("organization").filter(
        expires_at__gt=timezone.now(), invited_by__is_admin=True, invited_by__status=models.User.Status.ACTIVE
    )


def _describe(invitation: models.Invitation) -> Invitation:
    return Invitation(
        id=invitation.id,
        name=invitation.name,
        admin=invitation.is_admin,
        organization=invitation.organization.name,
        expires_at=invitation.expires_at,
    )
