"""Capability tokens and proofs of a key: JWTs signed with Ed25519. This needs no Django, database or network."""

import hashlib
import secrets
import time
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from typing import Annotated, Any, Final, Literal, TypeVar
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import BaseModel, ConfigDict, Field

from accounts.errors import Forbidden
from trail.did import did_of

SCOPE: Final = "agent/read"
MAX_LENGTH = 2048
# How far two clocks may differ, and so how long a proof is fresh.
LEEWAY_SECONDS = 120
_CAPABILITY, _PROOF = "capability+jwt", "capability-proof+jwt"

Seconds = Annotated[int, Field(ge=0, lt=2**37)]


class _Signed(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    iss: str
    iat: Seconds


class Claims(_Signed):
    aud: str
    cid: Annotated[str, Field(pattern="^b[a-z2-7]{58}$")]
    scope: Literal["agent/read"]
    exp: Seconds
    jti: UUID
    # Where the server finds it, behind row-level security.
    org: Annotated[int, Field(ge=1, lt=2**63)]

    def terms(self) -> dict[str, Any]:
        """In the words of the API."""
        times = {"issued_at": self.iat, "expires_at": self.exp}
        spelled = {name: f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}" for name, at in times.items()}
        parties = {"issuer": self.iss, "recipient": self.aud}
        return {"id": str(self.jti), "cid": self.cid, **parties, "scope": self.scope, **spelled}


class Proof(_Signed):
    jti: Annotated[str, Field(pattern=r"^[\x21-\x7e]{8,64}$")]
    # The token's SHA-256, as in DPoP (RFC 9449).
    ath: str


Signed = TypeVar("Signed", bound=_Signed)


class Rejected(Forbidden):
    def __init__(self, check: str, detail: str, code: str) -> None:
        super().__init__(detail, code=code)
        self.check = check


def issue(key: Ed25519PrivateKey, claims: Claims) -> str:
    return _sign(key, _CAPABILITY, claims)


def verify(token: str, recipient: str, issuer: str | None = None) -> Claims:
    """Checks structure, signature, recipient and expiry. Anyone can sign one, so name the issuer if you know it."""
    claims = _open(token, _CAPABILITY, Claims)
    if issuer not in (None, claims.iss):
        raise Rejected("issuer", "This token is from another issuer.", "wrong_issuer")
    if claims.aud != recipient:
        raise Rejected("recipient", "This token is for another recipient.", "wrong_recipient")
    if claims.exp <= time.time():
        raise Rejected("expiry", "This token has expired.", "expired")
    if claims.iat > time.time() + LEEWAY_SECONDS:
        raise Rejected("expiry", "This token was issued in the future. Check the clock.", "not_yet_valid")
    return claims


def prove(key: Ed25519PrivateKey, token: str) -> str:
    """Show that you hold this key, for one redemption of this token."""
    proof = Proof(iss=did_of(key.public_key()), iat=int(time.time()), jti=secrets.token_hex(16), ath=digest(token))
    return _sign(key, _PROOF, proof)


def check_proof(proof: str, token: str) -> Proof:
    """Whether it was used before is for the caller to know."""
    try:
        proven = _open(proof, _PROOF, Proof)
    except Rejected:
        raise Rejected("proof", "The proof is not one that its key signed.", "bad_proof") from None
    if proven.ath != digest(token):
        raise Rejected("proof", "The proof was made for another token.", "bad_proof")
    if abs(proven.iat - time.time()) > LEEWAY_SECONDS:
        raise Rejected("proof", "The proof is stale. Make a new one, and check the clock.", "stale_proof")
    return proven


def digest(token: str) -> str:
    return urlsafe_b64encode(hashlib.sha256(token.encode()).digest()).decode().rstrip("=")


def _sign(key: Ed25519PrivateKey, kind: str, claims: _Signed) -> str:
    from vault.jws import sign

    return sign(key, kind, claims.model_dump_json())


def _open(text: str, kind: str, shape: type[Signed]) -> Signed:
    from vault.jws import BadSignature, verified_payload

    try:
        if len(text) > MAX_LENGTH:
            raise ValueError("This is too long.")
        return shape.model_validate_json(verified_payload(text, kind))
    except BadSignature:
        raise Rejected("signature", "This token was altered, or its issuer did not sign it.", "bad_signature") from None
    except ValueError:
        raise Rejected("structure", "This is not a capability token signed with EdDSA.", "malformed_token") from None
