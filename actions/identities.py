"""Single sign-on. `claims` are those of an ID token that has been verified."""

from django.conf import settings
from django.db import transaction

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, Unauthenticated, Unavailable
from accounts.identities import Claims, connect, person_known_as
from accounts.models import Identity, User
from accounts.secrets import organization_of
from accounts.tenancy import tenant
from accounts.users import create_user, find_organization
from actions.base import Reply, action
from actions.invitations import accept_invitation
from actions.sign_in import require_own_password

_HOW_TO_CONNECT = "sign in to it another way and connect it on the Account page"


class SingleSignOn(Reply):
    connected: bool
    email: str


def is_offered_in(organization_id: int | None) -> bool:
    organization = find_organization(settings.ENGRAM_OIDC_ORGANIZATION) if settings.ENGRAM_OIDC_ISSUER else None
    return organization is not None and organization.id == organization_id


def sign_in_with_provider(*, claims: Claims) -> User:
    organization = find_organization(settings.ENGRAM_OIDC_ORGANIZATION)
    if organization is None:
        raise Unavailable("ENGRAM_OIDC_ORGANIZATION names no organization of this server. Tell its operator.")
    with tenant(organization.id):
        person = person_known_as(claims) or _admit(claims)
        if not person.is_active:
            raise Unauthenticated("This account is disabled.")
        audit(Actor.of(person), "person.signed_in", person.id, using="provider")
        return person


def join_with_provider(*, claims: Claims, secret: str) -> User:
    organization_id = _offering(organization_of(secret))
    with tenant(organization_id), transaction.atomic():
        return _connected(accept_invitation(secret=secret, password=None), claims)


@action(Ability.APPROVE, writes=False)
def get_single_sign_on(actor: Actor) -> SingleSignOn | None:
    """None where the organization has no provider."""
    if not is_offered_in(actor.organization_id):
        return None
    identity = Identity.objects.filter(user_id=actor.user_id).first()
    return SingleSignOn(connected=identity is not None, email=identity.email if identity else "")


@action(Ability.APPROVE, writes=False)
def allow_connecting(actor: Actor, *, current_password: str = "") -> None:
    """A new way in takes the password, as a new password does."""
    _offering(actor.organization_id)
    require_own_password(actor, current_password)


@action(Ability.APPROVE)
def connect_identity(actor: Actor, *, claims: Claims) -> None:
    _connected(User.objects.get(id=actor.user_id), claims)


@action(Ability.APPROVE)
def disconnect_identity(actor: Actor) -> None:
    if not User.objects.get(id=actor.user_id).has_usable_password():
        raise Invalid("Set a password first, or you would have no way to sign in.")
    if Identity.objects.filter(user_id=actor.user_id).delete()[0]:
        audit(actor, "person.identity_disconnected", actor.user_id)


def _offering(organization_id: int | None) -> int:
    if organization_id is None or not is_offered_in(organization_id):
        raise Forbidden("This organization has no single sign-on.")
    return organization_id


def _admit(claims: Claims) -> User:
    """A newcomer from a trusted domain gets a new account, and never one that exists."""
    if claims.email.rpartition("@")[2] not in settings.ENGRAM_OIDC_DOMAINS:
        raise Unauthenticated(
            f"No account here is connected to that identity. If you have one, {_HOW_TO_CONNECT}. "
            "If not, ask an admin for an invitation."
        )
    try:
        person = create_user(claims.email)
    except Conflict:
        raise Unauthenticated(f"An account named {claims.email} exists. If it is yours, {_HOW_TO_CONNECT}.") from None
    audit(Actor.of(person), "person.joined", person.id, using="provider")
    return _connected(person, claims)


def _connected(person: User, claims: Claims) -> User:
    connect(person, claims)
    audit(Actor.of(person), "person.identity_connected", person.id)
    return person
