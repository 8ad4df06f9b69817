"""Proving who a person is. These come before there is an actor."""

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid, Unauthenticated
from accounts.models import SignInLink, User
from accounts.passwords import person_with_password, set_password
from accounts.secrets import digest, organization_of
from accounts.tenancy import tenant
from accounts.users import find_organization
from actions.base import action

_STALE_LINK = "This link was used or has expired. `engram serve` prints a new one."


def sign_in_with_password(*, name: str, password: str, organization: str | None, address: str) -> User:
    """With no organization, the installation's first is meant."""
    named = find_organization(organization)
    if named is None:
        make_password(password)  # An unknown organization takes as long as a known one.
    else:
        with tenant(named.id):
            person = person_with_password(name, password, address)
            if person:
                audit(Actor.of(person), "person.signed_in", person.id, using="password")
                return person
    raise Unauthenticated("The name, password or organization is wrong.")


def sign_in_with_link(*, secret: str) -> User:
    organization_id = organization_of(secret)
    if organization_id is None:
        raise Unauthenticated(_STALE_LINK)
    with tenant(organization_id):
        links = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())
        link = links.select_related("user").filter(user__status=User.Status.ACTIVE).first()
        # Of two requests with one link, only one deletes it.
        if link is None or not link.delete()[0]:
            raise Unauthenticated(_STALE_LINK)
        audit(Actor.of(link.user), "person.signed_in", link.user_id, using="link")
        return link.user


@action(Ability.APPROVE)
def change_password(actor: Actor, *, password: str, current_password: str = "") -> User:
    """Set your own password. Your other sessions end."""
    person = require_own_password(actor, current_password)
    set_password(person, password)
    audit(actor, "person.password_set", person.id)
    return person


def require_own_password(actor: Actor, password: str) -> User:
    """A person who has none yet passes."""
    person = User.objects.get(id=actor.user_id)
    if person.has_usable_password() and not person.check_password(password):
        raise Invalid("This is not your current password.", field="current_password")
    return person
