"""did:key names for Ed25519 public keys. This needs no Django."""

import base58
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

# "z" announces base58, and the two bytes an Ed25519 public key.
_PREFIX = "did:key:z"
_CODEC = b"\xed\x01"
_LENGTH = 56


def did_of(key: Ed25519PublicKey) -> str:
    return _PREFIX + base58.b58encode(_CODEC + key.public_bytes_raw()).decode()


def key_of(did: str) -> Ed25519PublicKey:
    """Raises ValueError for anything but the one spelling that `did_of` gives."""
    try:
        # The length comes first, because decoding base58 is quadratic.
        if len(did) == _LENGTH:
            key = Ed25519PublicKey.from_public_bytes(base58.b58decode(did[len(_PREFIX) :])[len(_CODEC) :])
            if did_of(key) == did:
                return key
    except ValueError:
        pass
    raise ValueError("An Ed25519 did:key has 56 characters and starts with did:key:z6Mk.")
