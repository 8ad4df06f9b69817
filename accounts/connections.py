"""The life of an OAuth connection: a code, then one token whose secret each refresh replaces.

Callers have no actor yet. Each secret names its organization, as a token's does.
"""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.actor import Actor
from accounts.audit import audit
from accounts.models import Connection, Token
from accounts.secrets import digest, new_secret, organization_of
from accounts.tenancy import tenant

CODE_LIFETIME = timedelta(minutes=5)


@dataclass(frozen=True)
class CodeTerms:
    """What the request that redeems a code must match."""

    client_id: str
    code_challenge: str
    redirect_uri: str
    # Whether the client named it, or left it to its registration.
    names_redirect: bool


@dataclass(frozen=True)
class Allowance:
    terms: CodeTerms
    abilities: list[str]
    expires_at: datetime


@dataclass(frozen=True)
class Secrets:
    access: str
    refresh: str
    abilities: list[str]
    lifetime: timedelta


def begin(token: Token, terms: CodeTerms) -> str:
    """Make a connection of a new token, whose first secret nobody was told. Returns the code."""
    token.audience, token.expires_at = Token.Audience.MCP, timezone.now() + CODE_LIFETIME
    token.save()
    code = new_secret(token.organization_id)
    Connection.objects.create(token=token, abilities=token.abilities, code_digest=digest(code), **vars(terms))
    return code


def allowance_of_code(code: str) -> Allowance | None:
    with _connection(code, Q(code_digest=digest(code))) as connection:
        return _allowance(connection) if connection else None


def allowance_of_refresh(refresh: str) -> Allowance | None:
    """A spent refresh token is found too, so that presenting it can end its connection."""
    with _connection(*_by_family(refresh)) as connection:
        return _allowance(connection) if connection else None


def allowance_of_access(access: str) -> Allowance | None:
    with _connection(access, Q(token__digest=digest(access))) as connection:
        return _allowance(connection) if connection else None


def redeem(code: str) -> Secrets | None:
    with _connection(code, Q(code_digest=digest(code))) as connection:
        if connection is None:
            return None
        if connection.family_digest:
            _end(connection, "connection.replayed")
            return None
        return _rotate(connection, new_secret(connection.organization_id), connection.abilities)


def refresh(secret: str, abilities: Collection[str]) -> Secrets | None:
    """Two parties hold a refresh token that comes back after its use. Which is the thief is unknown, so both lose."""
    family, condition = _by_family(secret)
    with _connection(family, condition) as connection:
        if connection is None:
            return None
        if connection.refresh_digest != digest(secret):
            _end(connection, "connection.replayed")
            return None
        return _rotate(connection, family, [ability for ability in connection.abilities if ability in abilities])


def revoke(secret: str) -> None:
    """Either of a connection's tokens ends it."""
    family, by_family = _by_family(secret)
    with _connection(family, by_family | Q(token__digest=digest(secret))) as connection:
        if connection:
            _end(connection, "token.revoked")


def _by_family(refresh: str) -> tuple[str, Q]:
    family = refresh.partition(".")[0]
    return family, Q(family_digest=digest(family))


@contextmanager
def _connection(secret: str, condition: Q) -> Iterator[Connection | None]:
    organization_id = organization_of(secret)
    if organization_id is None:
        yield None
        return
    with tenant(organization_id):
        live = Connection.objects.filter(condition, token__expires_at__gt=timezone.now()).select_related("token__user")
        yield live.select_for_update(of=["self", "token"]).first()


def _allowance(connection: Connection) -> Allowance:
    terms = CodeTerms(
        connection.client_id, connection.code_challenge, connection.redirect_uri, connection.names_redirect
    )
    return Allowance(terms, connection.abilities, connection.token.expires_at or timezone.now())


def _rotate(connection: Connection, family: str, abilities: list[str]) -> Secrets | None:
    token, now = connection.token, timezone.now()
    if not token.user.is_active:
        return None
    lifetime = timedelta(minutes=settings.ENGRAM_OAUTH_ACCESS_MINUTES)
    issued = Secrets(new_secret(token.organization_id), f"{family}.{secrets.token_hex(24)}", abilities, lifetime)
    token.digest, token.abilities, token.secret_expires_at = digest(issued.access), abilities, now + lifetime
    token.expires_at = now + timedelta(days=settings.ENGRAM_OAUTH_IDLE_DAYS)
    token.save()
    connection.family_digest, connection.refresh_digest = digest(family), digest(issued.refresh)
    connection.save()
    return issued


def _end(connection: Connection, verb: str) -> None:
    token = connection.token
    audit(replace(Actor.of(token.user), token_label=token.label), verb, token.id, user=token.user_id)
    token.delete()
