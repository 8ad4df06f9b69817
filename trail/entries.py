"""An audit row as the log holds it. Every leaf's hash depends on this form, so it can never change."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import orjson

from accounts.sql import fetch
from trail.merkle import leaf_hash
from trail.proofs import LARGEST, hash_of


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 20 and abs(int(digits)) <= LARGEST else digits


# A number that canonical JSON would round or refuse is kept as its digits, so that no row can stop the sealing.
_DETAIL = json.JSONDecoder(parse_float=str, parse_int=_integer)


_ROWS = """
    SELECT id::text, at, actor_id::text, token_label, verb, subject::text, detail::text
    FROM accounts_auditevent WHERE id = ANY(string_to_array(%s, ',')::uuid[])
"""


def entries_for(ids: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Ids are text here: making objects of them would cost more than the hashing."""
    return {
        event_id: {
            "id": event_id,
            "at": timestamp(at),
            "actor": actor,
            "token_label": token_label,
            "type": verb,
            "subject": subject,
            "detail": _DETAIL.decode(detail),
        }
        for event_id, at, actor, token_label, verb, subject, detail in fetch(_ROWS, [",".join(ids)])
    }


def leaf_of(entry: dict[str, Any]) -> bytes:
    """As `hash_of`, several times faster. An entry has no floats, so only beyond ASCII could the two forms differ."""
    written = orjson.dumps(entry, option=orjson.OPT_SORT_KEYS)
    return leaf_hash(written) if written.isascii() else hash_of(entry)


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
