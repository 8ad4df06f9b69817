"""What only the operator can do, at the server's shell. No route leads here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts import passwords, tokens
from accounts.actor import ALL_ABILITIES, DEFAULT_ABILITIES
from accounts.audit import audit
from accounts.errors import Invalid, found
from accounts.models import Organization, SignInLink, User
from accounts.secrets import digest, new_secret
from accounts.sql import take_turns
from accounts.tenancy import tenant
from accounts.users import check_name, create_user, find_organization, find_user
from actions.base import Reply

FIRST_ORGANIZATION = "default"


class NewUser(Reply):
    id: UUID
    name: str
    token: str


def first_owner(name: str) -> User:
    """The first active admin of the first organization. `name` is used only if there is none yet."""
    with _organization(None):
        admins = User.objects.select_related("organization").filter(is_admin=True, status=User.Status.ACTIVE)
        if not admins.exists():
            _add(name, admin=True)
        return admins.earliest("id")


def add_person(name: str, organization: str | None = None, admin: bool = False) -> NewUser:
    with _organization(organization):
        person = _add(name, admin=admin)
        return NewUser(id=person.id, name=person.name, token=_issue(person, approve=False))


def add_token(name: str, organization: str | None = None, approve: bool = False) -> str:
    with _user(name, organization) as user:
        return _issue(_person(user) if approve else user, approve=approve)


def sign_in_path(name: str, organization: str | None = None) -> str:
    with _user(name, organization) as user:
        secret = new_secret(user.organization_id)
        expires_at = timezone.now() + timedelta(minutes=settings.ENGRAM_SIGN_IN_LINK_MINUTES)
        SignInLink.objects.create(user=_person(user), digest=digest(secret), expires_at=expires_at)
        audit(None, "person.link_issued", user.id)
        return f"/sign-in/{secret}"


def set_password(name: str, organization: str | None, password: str) -> None:
    with _user(name, organization) as user:
        passwords.set_password(_person(user), password)
        audit(None, "person.password_set", user.id)


@contextmanager
def _organization(name: str | None) -> Iterator[None]:
    with transaction.atomic():
        take_turns("organizations", "")
        organization = find_organization(name) or Organization.objects.create(
            name=check_name(name or FIRST_ORGANIZATION)
        )
        with tenant(organization.id):
            yield


@contextmanager
def _user(name: str, organization: str | None) -> Iterator[User]:
    with tenant(found(find_organization(organization), "organization").id):
        yield find_user(name)


def _person(user: User) -> User:
    if user.is_agent:
        raise Invalid(f"{user.name} is an agent, and this is for people.")
    return user


def _add(name: str, *, admin: bool) -> User:
    person = create_user(name, is_admin=admin)
    audit(None, "person.added", person.id, admin=admin)
    return person


def _issue(user: User, *, approve: bool) -> str:
    token, secret = tokens.issue(user, label="operator", abilities=ALL_ABILITIES if approve else DEFAULT_ABILITIES)
    audit(None, "token.issued", token.id, user=user.id, abilities=token.abilities)
    return secret
