"""Capability tokens: a read of one CID, for one key, for a time."""

from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Ability, Actor
from accounts.errors import Invalid, found
from accounts.ids import require_id
from accounts.users import find_user
from actions.base import PAGE_SIZE, Download, Page, Reply, action, newest_first
from actions.vault import find_holding, own_holdings
from memories.cids import normal_cid
from trail.did import key_of
from trail.events import operation
from vault import capabilities, models, tokens


class VaultIdentity(Reply):
    did: str


class CapabilityTerms(Reply):
    id: UUID
    cid: str
    issuer: str
    recipient: str
    scope: str
    issued_at: datetime
    expires_at: datetime


class Capability(CapabilityTerms):
    # Where it was delegated to a colleague by name.
    to: str | None
    redeemed: int


class Delegated(Capability):
    token: str
    event: UUID


@action(writes=False)
def get_vault_identity(actor: Actor) -> VaultIdentity:
    """Your did:key. Give it to whoever will delegate to you. The server holds its private key."""
    return VaultIdentity(did=capabilities.did_for(actor.user_id))


@action(Ability.SHARE, Ability.RECALL)
def delegate_object(actor: Actor, *, id: str, to: str, ttl_seconds: int | None = None) -> Delegated:
    """Issue a token that lets one did:key, or one colleague, read an active CID of yours. It is shown only now."""
    holding = find_holding(own_holdings(actor).active().locked(), id)
    seconds = ttl_seconds or settings.ENGRAM_CAPABILITY_SECONDS
    if seconds > settings.ENGRAM_CAPABILITY_MAX_SECONDS:
        raise Invalid(f"A token lasts {settings.ENGRAM_CAPABILITY_MAX_SECONDS} seconds at most.", field="ttl_seconds")
    colleague = None if to.lower().startswith("did:") else find_user(to)
    recipient = capabilities.did_for(colleague.id) if colleague else _did(to, "to")
    with operation(actor, "capability.delegate", holding.id, recipient=recipient, seconds=seconds) as event:
        capability, token = capabilities.delegate(holding, recipient, seconds, colleague)
        event.detail["capability"] = str(capability.id)
    return Delegated(**dict(_describe(capability)), token=token, event=event.id)


@action(Ability.RECALL, writes=False)
def list_capabilities(
    actor: Actor, *, cid: str | None = None, agent: str | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[Capability]:
    """The tokens that you issued and that have not ended, newest first."""
    standing = _issued(actor, agent).filter(expires_at__gt=timezone.now())
    chosen = standing.filter(holding__cid=normal_cid(cid)) if cid else standing
    rows, next_cursor = newest_first([chosen], cursor, limit)
    return Page[Capability](results=list(map(_describe, rows)), next=next_cursor)


@action(Ability.SHARE)
def revoke_capability(actor: Actor, *, id: str, agent: str | None = None) -> None:
    """End a token. It still verifies offline, and is no longer redeemed."""
    issued = _issued(actor, agent).filter(id=require_id(id, "capability")).select_for_update(of=["self"])
    capability = found(issued.first(), "capability")
    with operation(actor, "capability.revoke", capability.holding_id, capability=str(capability.id)):
        capability.delete()


@action(writes=False)
def verify_capability(
    actor: Actor, *, token: str, recipient: str | None = None, issuer: str | None = None
) -> CapabilityTerms:
    """Check a token's structure, signature, recipient and expiry, as can be done offline. Revocation is not checked."""
    expected = _did(recipient, "recipient") if recipient else capabilities.did_for(actor.user_id)
    return CapabilityTerms(**tokens.verify(token, expected, issuer and _did(issuer, "issuer")).terms())


@action(Ability.RECALL, writes=False)
def redeem_capability(actor: Actor, *, token: str, proof: str | None = None) -> Download:
    """The bytes that a token names. It must be for your own did:key, or come with a fresh `proof` of its key."""
    actor.require_unbound()
    return Download(*capabilities.redeem(actor, token, proof))


def _issued(actor: Actor, agent: str | None) -> QuerySet[models.Capability]:
    own = models.Capability.objects.filter(holding__in=own_holdings(actor, agent))
    return own.select_related("holding", "recipient_user")


def _did(text: str, field: str) -> str:
    try:
        key_of(text)
    except ValueError as error:
        raise Invalid(str(error), field=field) from None
    return text


def _describe(capability: models.Capability) -> Capability:
    return Capability(
        id=capability.id,
        cid=capability.holding.cid,
        issuer=capabilities.did_for(capability.holding.owner_id),
        recipient=capability.recipient,
        scope=tokens.SCOPE,
        issued_at=capability.created_at,
        expires_at=capability.expires_at,
        to=capability.recipient_user.name if capability.recipient_user else None,
        redeemed=capability.redeemed,
    )
