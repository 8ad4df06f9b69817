"""The installation's keys. They come from the secret key, so every process agrees and there is no more to back up."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

from trail.did import did_of


def derived_secret(purpose: str) -> bytes:
    """32 bytes that tell nothing of the secret key, or of the bytes for any other purpose."""
    return HKDF(SHA256(), length=32, salt=b"engram", info=purpose.encode()).derive(settings.SECRET_KEY.encode())


def signing_key(purpose: str = "installation") -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(derived_secret(f"ed25519:{purpose}"))


def installation_did() -> str:
    return did_of(signing_key().public_key())
