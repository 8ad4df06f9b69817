"""A write that carries an Idempotency-Key happens once, and its retries get the first reply."""

import hmac
import os
import re
from collections.abc import Callable

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from accounts.actor import Actor
from accounts.errors import Conflict, Invalid
from accounts.models import StoredReply
from accounts.sql import take_turns
from accounts.subjects import about_to_write, is_erased

MAX_KEY_LENGTH = 255
_NONCE_BYTES = 12
_ID = re.compile(rb"[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")

Answer = tuple[int, bytes]


def once(actor: Actor, token: str, key: str, request: bytes, write: Callable[[], Answer]) -> Answer:
    """A reply may hold memory text or a new token, so it is sealed with the caller's token, which is never stored."""
    if len(key) > MAX_KEY_LENGTH:
        raise Invalid(f"An Idempotency-Key has at most {MAX_KEY_LENGTH} characters.", field="Idempotency-Key")
    actor = about_to_write(actor)
    key = f"{actor.user_id}:{key}"  # The subjects of a service use one token.
    key_digest, request_digest = _derive(token, b"key", key.encode()).hex(), _derive(token, b"request", request).hex()
    cipher = AESGCM(_derive(token, b"seal", key.encode()))
    take_turns("idempotency", key_digest)
    stored = StoredReply.objects.filter(key_digest=key_digest).first()
    if stored:
        return _replay(stored, request_digest, cipher)
    status, body = write()
    if is_erased(actor):
        return status, body
    nonce = os.urandom(_NONCE_BYTES)
    StoredReply.objects.create(
        user_id=actor.user_id,
        key_digest=key_digest,
        request_digest=request_digest,
        status=status,
        sealed_body=nonce + cipher.encrypt(nonce, body, None),
        mentions=[mention.decode() for mention in set(_ID.findall(body))],
    )
    return status, body


def _replay(stored: StoredReply, request_digest: str, cipher: AESGCM) -> Answer:
    if stored.request_digest != request_digest:
        raise Conflict("This Idempotency-Key was used for a different request.", code="idempotency_key_reused")
    if stored.sealed_body is None:
        raise Conflict("This request was carried out, and what it made has since been erased.", code="reply_erased")
    sealed = bytes(stored.sealed_body)
    return stored.status, cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)


def _derive(token: str, purpose: bytes, message: bytes) -> bytes:
    return hmac.digest(token.encode(), purpose + b":" + message, "sha256")
