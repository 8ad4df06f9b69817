"""Content identifiers: CIDv1 with SHA-256, in base32. Engram's own have the raw codec."""

import base64
import hashlib
from typing import IO

RAW = 0x55
_VERSION = 1
_SHA256 = 0x12
_CHUNK = 2**20


def cid_of(stream: IO[bytes], codec: int = RAW) -> str:
    """The CID of a whole stream, which is left at its start."""
    stream.seek(0)
    digest = hashlib.sha256()
    while chunk := stream.read(_CHUNK):
        digest.update(chunk)
    stream.seek(0)
    return cid_from_digest(digest.digest(), codec)


def cid_from_digest(sha256: bytes, codec: int = RAW) -> str:
    prefix = b"".join(map(_varint, (_VERSION, codec, _SHA256, len(sha256))))
    return "b" + base64.b32encode(prefix + sha256).decode().lower().rstrip("=")


def normal_cid(text: str) -> str:
    """Base32 is the same in either case."""
    return text.strip().lower()


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
