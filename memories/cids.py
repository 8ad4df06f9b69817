"""Content identifiers: CIDv1 with the raw codec and SHA-256, in base32."""

import base64
import hashlib
from typing import IO

# CID version 1, the raw codec, sha2-256, and the digest's length.
_PREFIX = bytes([0x01, 0x55, 0x12, 0x20])
_CHUNK = 2**20


def cid_of(stream: IO[bytes]) -> str:
    """The CID of a whole stream, which is left at its start."""
    stream.seek(0)
    digest = hashlib.sha256()
    while chunk := stream.read(_CHUNK):
        digest.update(chunk)
    stream.seek(0)
    return cid_from_digest(digest.digest())


def cid_from_digest(sha256: bytes) -> str:
    return "b" + base64.b32encode(_PREFIX + sha256).decode().lower().rstrip("=")


def normal_cid(text: str) -> str:
    """Base32 is the same in either case."""
    return text.strip().lower()
