"""The names of files in a store. None holds a CID, from which a short text could be guessed."""

from uuid import UUID

from trail.keys import derived_secret
from vault.models import Holding

# A note here says that an object's files were being written, in case the row for them never commits.
PENDING = "pending"
SLOT = "[0-9a-f]{64}"


def slot_of(owner_id: UUID, cid: str) -> str:
    return derived_secret(f"vault slot:{owner_id}:{cid}").hex()


def replica_name(holding: Holding, *, encrypted: bool) -> str:
    return f"{holding.owner_id}/objects/{holding.slot}{'.aes' if encrypted else ''}"


def index_folder(owner_id: UUID) -> str:
    return f"{owner_id}/index"


def entry_name(owner_id: UUID, slot: str) -> str:
    return f"{index_folder(owner_id)}/{slot}"


def pending_name(holding: Holding) -> str:
    return f"{PENDING}/{holding.organization_id}.{holding.owner_id}.{holding.slot}"
