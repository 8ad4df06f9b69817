"""Finding and creating people and agents."""

import re
from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from accounts.actor import Actor
from accounts.errors import Conflict, Invalid, found
from accounts.ids import parse_id
from accounts.models import Organization, User

_NAME = re.compile(r"\w(?:[\w.@+' -]{0,62}[\w.])?")


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name) or parse_id(name):
        raise Invalid(
            "A name starts with a letter or digit and has up to 64 letters, digits, spaces and . _ - @ + '",
            field="name",
        )
    return name


def present_users() -> QuerySet[User]:
    """The organization's members. A subject is not one, so nobody can find it, share with it or sign in as it."""
    return User.objects.exclude(status=User.Status.REMOVED).filter(service=None)


def named(reference: str | UUID) -> Q:
    user_id = parse_id(reference)
    return Q(id=user_id) if user_id else Q(name__iexact=reference)


def find_user(reference: str | UUID) -> User:
    return found(present_users().filter(named(reference)).first(), "user")


def find_known_to(actor: Actor, reference: str | UUID) -> User:
    """A subject knows only itself."""
    if actor.service_id:
        return found(User.objects.filter(named(reference), id=actor.user_id).first(), "user")
    return find_user(reference)


def agents_under(user_id: UUID) -> QuerySet[User]:
    return User.objects.filter(lineage__contains=[user_id], service=None)


def create_user(name: str, *, lineage: Sequence[UUID] = (), is_admin: bool = False) -> User:
    try:
        with transaction.atomic():
            return User.objects.create(
                name=check_name(name), lineage=list(lineage), is_admin=is_admin, password=make_password(None)
            )
    except IntegrityError:
        raise name_taken(name) from None


def name_taken(name: str) -> Conflict:
    return Conflict(f"The name '{name}' is taken in this organization.", code="name_taken", field="name")


def find_organization(name: str | None) -> Organization | None:
    """The named organization; with no name, the installation's first."""
    organizations = Organization.objects.order_by("id")
    return (organizations.filter(name__iexact=name) if name else organizations).first()


def organization_ids() -> list[int]:
    return list(Organization.objects.values_list("id", flat=True))
