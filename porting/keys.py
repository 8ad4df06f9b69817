"""Recognizing words without keeping them. The server's secret keys the hash, so a database confirms no guess."""

import hashlib
from functools import cache

import orjson
from django.conf import settings


def key_of(*parts: object) -> int:
    digest = hashlib.blake2b(orjson.dumps(parts), digest_size=8, key=_secret(settings.SECRET_KEY)).digest()
    return int.from_bytes(digest, signed=True)


@cache
def _secret(server_secret: str) -> bytes:
    return hashlib.blake2b(server_secret.encode(), person=b"imports").digest()
