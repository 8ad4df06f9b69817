"""Who a person is at the single sign-on provider.

Only the issuer and its `sub` ever open an account. A name or an email address never does, since a provider or an admin
may give anyone either.
"""

from dataclasses import dataclass

from django.db import IntegrityError, transaction

from accounts.errors import Conflict
from accounts.models import Identity, User


@dataclass(frozen=True)
class Claims:
    issuer: str
    subject: str
    # Empty unless the provider says that it has verified the address.
    email: str = ""


def person_known_as(claims: Claims) -> User | None:
    return User.objects.filter(identity__issuer=claims.issuer, identity__subject=claims.subject).first()


def connect(person: User, claims: Claims) -> None:
    """Replaces the identity that the person had."""
    try:
        with transaction.atomic():
            known_as = {"issuer": claims.issuer, "subject": claims.subject, "email": claims.email}
            Identity.objects.update_or_create(user=person, defaults=known_as)
    except IntegrityError:
        raise Conflict("That identity already signs in to another account here.", code="identity_taken") from None
