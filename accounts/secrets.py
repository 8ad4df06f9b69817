"""Bearer secrets. Each names its organization, so that it can be looked up behind row-level security."""

import hashlib
import re
import secrets

_SHAPE = re.compile(r"egm_([1-9][0-9]{0,17})_[0-9a-f]{48}")


def new_secret(organization_id: int) -> str:
    return f"egm_{organization_id}_{secrets.token_hex(24)}"


def organization_of(secret: str) -> int | None:
    match = _SHAPE.fullmatch(secret)
    return int(match[1]) if match else None


def digest(secret: str) -> str:
    # 192 random bits need no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
