"""Compact JWS by a did:key. It is imported where it is used, since its library would slow every start."""

import json
from copy import copy

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from joserfc import jws
from joserfc.errors import BadSignatureError, JoseError
from joserfc.jwk import OKPKey

from trail.did import did_of, key_of

_ALGORITHM = "EdDSA"


class BadSignature(Exception):
    pass


class _OnlyEdDSA(jws.JWSRegistry):
    algorithms = {_ALGORITHM: copy(jws.JWSRegistry.algorithms[_ALGORITHM])}
    # RFC 9864 renames it so as to name the curve. Here a did:key does that, and other libraries know only this name.
    algorithms[_ALGORITHM].security_warning = None


_REGISTRY = _OnlyEdDSA(algorithms=[_ALGORITHM])


def sign(key: Ed25519PrivateKey, kind: str, payload: str) -> str:
    did = did_of(key.public_key())
    header = {"alg": _ALGORITHM, "typ": kind, "kid": f"{did}#{did.removeprefix('did:key:')}"}
    return jws.serialize_compact(header, payload, OKPKey.import_key(key), registry=_REGISTRY)


def verified_payload(text: str, kind: str) -> bytes:
    """Raises `BadSignature` unless the payload's `iss` signed it, and ValueError for anything malformed."""
    try:
        unverified = jws.extract_compact(text.encode("ascii"))
        if (unverified.protected["alg"], unverified.protected["typ"]) != (_ALGORITHM, kind):
            raise ValueError("This is another kind of JWS.")
        # The key is the issuer's name. One that the header offers is never used.
        key = key_of(json.loads(unverified.payload)["iss"])
        return jws.deserialize_compact(text, OKPKey.import_key(key), registry=_REGISTRY).payload
    except BadSignatureError:
        raise BadSignature from None
    except (JoseError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("This is no JWS.") from error
