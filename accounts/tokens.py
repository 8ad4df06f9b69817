from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from accounts.actor import Ability, Actor, Place
from accounts.errors import Unauthenticated
from accounts.models import Token, User
from accounts.secrets import digest, new_secret, organization_of
from accounts.sql import fetch
from accounts.subjects import as_subject
from accounts.tenancy import tenant

LAST_USE_PRECISION = timedelta(minutes=5)
_UNKNOWN = "The token is unknown, expired or revoked. Send a valid one as 'Authorization: Bearer TOKEN'."

_LOOKUP = """
    SELECT t.id, t.label, t.abilities, t.project_id, t.context_id, t.include_home, t.expires_at, t.last_used_at,
           t.service_id, t.audience, u.id, u.name, u.lineage, u.is_admin,
           EXISTS (SELECT FROM accounts_user s WHERE s.id = ANY(u.lineage || u.id) AND s.status <> 'active')
    FROM accounts_token t JOIN accounts_user u ON u.id = t.user_id
    WHERE t.digest = %s AND coalesce(least(t.expires_at, t.secret_expires_at), 'infinity') > %s
"""
_NOTE_USE = """
    UPDATE accounts_token SET last_used_at = %s
    WHERE id = (SELECT id FROM accounts_token WHERE id = %s FOR UPDATE SKIP LOCKED)
"""


def issue(
    user: User,
    *,
    label: str,
    abilities: Iterable[Ability],
    binding: Place | None = None,
    include_home: bool = False,
    expires_at: datetime | None = None,
    service_id: UUID | None = None,
) -> tuple[Token, str]:
    """A new token and its secret, which is not kept."""
    secret = new_secret(user.organization_id)
    token = Token.objects.create(
        user=user,
        digest=digest(secret),
        label=label,
        abilities=sorted(abilities),
        project_id=binding.project if binding else None,
        context_id=binding.context if binding else None,
        include_home=include_home and bool(binding),
        expires_at=expires_at,
        service_id=service_id,
    )
    return token, secret


def bearer_secret(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


@contextmanager
def authenticated(secret: str, subject: str | None = None, *, over_mcp: bool = False) -> Iterator[Actor]:
    """Open the transaction of the token's organization and yield the actor that it stands for."""
    organization_id = organization_of(secret)
    if organization_id is None:
        raise Unauthenticated(_UNKNOWN)
    with tenant(organization_id):
        actor, last_used_at = _look_up(organization_id, secret, subject, over_mcp)
        yield actor
        # Last of all, since the row's lock would otherwise be held against whoever ends the token meanwhile.
        if last_used_at is None or timezone.now() - last_used_at > LAST_USE_PRECISION:
            fetch(_NOTE_USE, [timezone.now(), actor.token_id])


def _look_up(organization_id: int, secret: str, subject: str | None, over_mcp: bool) -> tuple[Actor, datetime | None]:
    rows = fetch(_LOOKUP, [digest(secret), timezone.now()])
    if not rows:
        raise Unauthenticated(_UNKNOWN)
    token_id, label, abilities, project, context, include_home, expires_at, last_used_at = rows[0][:8]
    service_id, audience, user_id, name, lineage, is_admin, stopped = rows[0][8:]
    if audience == Token.Audience.MCP and not over_mcp:
        raise Unauthenticated("This token was issued for /mcp alone.", code="wrong_audience")
    if stopped:
        raise Unauthenticated("This account, or one that it depends on, is paused or disabled.", code="stopped")
    actor = Actor(
        organization_id=organization_id,
        user_id=user_id,
        name=name,
        abilities=frozenset(map(Ability, abilities)),
        lineage=tuple(lineage),
        is_admin=is_admin,
        token_id=token_id,
        token_label=label,
        expires_at=expires_at,
        binding=Place(project, context),
        include_home=include_home,
    )
    return as_subject(actor, service_id, subject), last_used_at
