"""AES-256-GCM over a stream: a header with a random salt, then segments that are each authenticated.

A segment's nonce is its number and whether it is the last, so none can be moved, repeated or cut off unnoticed.
"""

import hmac
import os
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from vault.streams import Damaged, stream_of

SEGMENT = 2**20
_VERSION = b"egv1"
_SALT_BYTES = 32
_TAG_BYTES = 16


def encrypt(key: bytes, blocks: Iterable[bytes]) -> Iterator[bytes]:
    header = _VERSION + os.urandom(_SALT_BYTES)
    cipher, plain = _cipher(key, header), stream_of(blocks)
    yield header
    for nonce, segment in _segments(plain, SEGMENT):
        yield cipher.encrypt(nonce, segment, None)


def decrypt(key: bytes, blocks: Iterable[bytes]) -> Iterator[bytes]:
    encrypted = stream_of(blocks)
    cipher = _cipher(key, encrypted.read(len(_VERSION) + _SALT_BYTES))
    try:
        for nonce, segment in _segments(encrypted, SEGMENT + _TAG_BYTES):
            yield cipher.decrypt(nonce, segment, None)
    except InvalidTag:
        raise Damaged from None


def _cipher(key: bytes, header: bytes) -> AESGCM:
    # The salt gives each stream a key of its own, so counting nonces never repeat under one.
    return AESGCM(hmac.digest(key, header, "sha256"))


def _segments(stream: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """The last one is short, if need be empty."""
    for number in count():
        segment = stream.read(size)
        is_last = len(segment) < size
        yield number.to_bytes(11) + bytes([is_last]), segment
        if is_last:
            return
