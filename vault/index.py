"""The index as the stores hold it: one signed entry for each object, so a flush costs the same in a vault of any size.

An entry is encrypted, since it names the CID. The installation's Ed25519 signature follows it, and covers its place.
"""

import re
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from pydantic import BaseModel, ConfigDict

from trail.keys import derived_secret, signing_key
from vault.encryption import decrypt, encrypt
from vault.layout import SLOT, entry_name
from vault.models import Holding
from vault.stores.store import Store
from vault.streams import BLOCK, Damaged, stream_of

_SIGNATURE_BYTES = 64


class Entry(BaseModel):
    """The fields of a `Holding` that cannot be found out again. A purged one's are blank."""

    model_config = ConfigDict(from_attributes=True, defer_build=True)

    id: UUID
    revision: int
    status: str
    cid: str
    size: int
    name: str
    origins: list[UUID]
    created_at: datetime
    expires_at: datetime
    priority: str
    replication: int
    ttl_days: int
    encrypt: bool
    encrypted: bool


def write_entry(store: Store, holding: Holding) -> Entry:
    """Returns the entry that holds. It leaves a later one alone, which there is after a database was restored."""
    with suppress(FileNotFoundError, Damaged):
        if (stored := read_entry(store, holding.owner_id, holding.slot)).revision >= holding.revision:
            return stored
    name = entry_name(holding.owner_id, holding.slot)
    entry = Entry.model_validate(holding)
    body = b"".join(encrypt(_key(), [entry.model_dump_json().encode()]))
    store.write(name, [body, signing_key().sign(_signed(name, body))])
    return entry


def read_entry(store: Store, owner_id: UUID, slot: str) -> Entry:
    """Raises `Damaged` for anything that this installation did not sign for this very place."""
    if not re.fullmatch(SLOT, slot):
        raise Damaged
    name = entry_name(owner_id, slot)
    whole = stream_of(store.read(name)).read(BLOCK)
    body, signature = whole[:-_SIGNATURE_BYTES], whole[-_SIGNATURE_BYTES:]
    try:
        signing_key().public_key().verify(signature, _signed(name, body))
    except InvalidSignature:
        raise Damaged from None
    return Entry.model_validate_json(b"".join(decrypt(_key(), [body])))


def _signed(name: str, body: bytes) -> bytes:
    return b"engram vault index\n" + name.encode() + b"\n" + body


def _key() -> bytes:
    return derived_secret("vault index")
