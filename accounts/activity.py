"""Which organizations are in use. A request only leaves a mark in memory, and a background thread records it."""

import time

from accounts.sql import fetch

# An organization in constant use has its row written this often by each process.
_PRECISION_SECONDS = 10
_RECORD = """
    UPDATE accounts_organization SET active_at = now()
    WHERE id IN (SELECT id FROM accounts_organization WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE)
"""

_marked: set[int] = set()
_recorded_at: dict[int, float] = {}


def mark_active(organization_id: int | None) -> None:
    if organization_id:
        _marked.add(organization_id)


def record_activity() -> None:
    now = time.time()
    due = [marked for marked in _marked.copy() if abs(now - _recorded_at.get(marked, 0)) > _PRECISION_SECONDS]
    if due:
        fetch(_RECORD, [due])
        _marked.difference_update(due)
        _recorded_at.update(dict.fromkeys(due, now))
