"""Public ids: time-ordered UUIDs, which sort by age and reveal no counts."""

from uuid import UUID

import uuid_utils

from accounts.errors import found

# Callers name their contexts with UUIDs of their own (versions 4 and 7), so ours take the custom version.
_VERSION = 8
_VERSION_SHIFT = 76


def new_id() -> UUID:
    return UUID(int=uuid_utils.uuid7().int + ((_VERSION - 7) << _VERSION_SHIFT))


def parse_id(reference: str | UUID) -> UUID | None:
    """The id that `reference` spells, or None if it is a name."""
    try:
        parsed = reference if isinstance(reference, UUID) else UUID(reference)
    except ValueError:
        return None
    return parsed if parsed.version == _VERSION else None


def require_id(reference: str | UUID, kind: str) -> UUID:
    return found(parse_id(reference), kind)
