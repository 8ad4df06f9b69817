"""Delegating a read of one object, and redeeming it: the only thing that crosses organizations."""

from datetime import timedelta
from typing import IO
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.db.models import F
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import User
from accounts.tenancy import tenant
from trail.did import did_of
from trail.events import Operation, operation
from trail.keys import signing_key
from vault import replicas, tokens
from vault.models import Capability, Holding, SpentProof
from vault.tokens import Claims, Proof, Rejected

_OFFLINE_CHECKS = ("structure", "signature", "recipient", "expiry")
# Far longer than a proof is fresh, and than the slowest read between its check and its spending.
_PROOFS_KEPT = timedelta(days=1)


def did_for(user_id: UUID) -> str:
    """Every user has an identity whose key the server holds for them."""
    return did_of(_key_for(user_id).public_key())


def delegate(holding: Holding, recipient: str, seconds: int, colleague: User | None) -> tuple[Capability, str]:
    """The token is not kept."""
    now = timezone.now().replace(microsecond=0)
    capability = Capability(holding=holding, recipient=recipient, recipient_user=colleague, created_at=now)
    capability.expires_at = now + timedelta(seconds=seconds)
    claims = Claims(
        iss=did_for(holding.owner_id),
        aud=recipient,
        cid=holding.cid,
        scope=tokens.SCOPE,
        iat=int(now.timestamp()),
        exp=int(capability.expires_at.timestamp()),
        jti=capability.id,
        org=holding.organization_id,
    )
    token = tokens.issue(_key_for(holding.owner_id), claims)
    capability.digest = tokens.digest(token)
    capability.save(force_insert=True)
    return capability, token


def redeem(actor: Actor, token: str, proof: str | None) -> tuple[IO[bytes], str]:
    """The bytes and their CID. Without a proof, the recipient must be the identity that the caller signed in as."""
    with operation(actor, "capability.redeem") as event:
        try:
            proven = tokens.check_proof(proof, token) if proof else None
            claims = tokens.verify(token, proven.iss if proven else did_for(actor.user_id))
            event.subject, event.checks = claims.jti, dict.fromkeys(_OFFLINE_CHECKS, True)
            with tenant(claims.org):
                content = _release(token, claims, proven)
        except Rejected as rejected:
            event.checks[rejected.check] = False
            raise
        event.checks |= {"standing": True, "proof": True, "hash": True}
    return content, claims.cid


def _release(token: str, claims: Claims, proven: Proof | None) -> IO[bytes]:
    # Anyone can sign claims. Only the very token that the owner was given has this digest.
    issued = Capability.objects.filter(id=claims.jti, digest=tokens.digest(token))
    capability = issued.select_related("holding__owner").first()
    if capability is None or not _stands(capability.holding):
        raise _ended()
    # Asked again below. Here, so that a replay costs the stores nothing.
    if proven and capability.spent_proofs.filter(nonce=proven.jti).exists():
        raise _replayed()
    content = replicas.read(capability.holding)
    # Locked only now: a repair takes the object's lock, and a purge takes that one before this.
    if not issued.update(redeemed=F("redeemed") + 1):
        raise _ended()
    if proven:
        _spend(capability, proven)
    detail = {"capability": str(capability.id), "recipient": capability.recipient}
    Operation(capability.holding.owner_id, "capability.use", capability.holding.id, detail=detail).emit()
    return content


def _stands(holding: Holding) -> bool:
    stopped = User.objects.filter(id__in=[holding.owner_id, *holding.owner.lineage]).exclude(status=User.Status.ACTIVE)
    return holding.is_active and not stopped.exists()


def _ended() -> Rejected:
    return Rejected("standing", "This token was revoked, or this server holds nothing for it.", "revoked")


def _replayed() -> Rejected:
    return Rejected("proof", "This proof has been used. Make a new one for each redemption.", "replayed_proof")


def _spend(capability: Capability, proven: Proof) -> None:
    capability.spent_proofs.filter(at__lt=timezone.now() - _PROOFS_KEPT).delete()
    if not SpentProof.objects.get_or_create(capability=capability, nonce=proven.jti)[1]:
        raise _replayed()


def _key_for(user_id: UUID) -> Ed25519PrivateKey:
    return signing_key(f"user:{user_id}")
