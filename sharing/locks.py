"""Keeping what a request builds on from going away before it commits.

Every transaction locks in one order, so that none waits for another in a circle: projects, contexts, users, memories,
their copies, grants. Foreign keys lock what they point at only at the commit, which is too late for that order.
"""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db import OperationalError, transaction
from django.db.models import QuerySet
from psycopg.errors import LockNotAvailable

from accounts.actor import Place
from accounts.errors import Conflict
from accounts.sql import fetch


def hold_places(places: Collection[Place]) -> set[UUID]:
    """Keep these places from being closed, deleted or transferred. Returns the ids of those that still exist."""
    projects = _hold("memories_project", {place.project for place in places})
    return projects | _hold("memories_context", {place.context for place in places})


def hold_users(ids: Iterable[UUID]) -> None:
    """Keep these users from being removed."""
    wanted = set(ids)
    if _hold("accounts_user", wanted, "status <> 'removed'") != wanted:
        raise Conflict("An agent that this depends on has just been removed.", code="removed")


def hold_memories(serials: Collection[int]) -> set[int]:
    """Keep these memories from being erased or transferred. Returns those that still exist."""
    sql = "SELECT serial FROM memories_memory WHERE serial = ANY(%s::bigint[]) ORDER BY serial FOR KEY SHARE"
    return {serial for (serial,) in fetch(sql, [list(serials)])}


def seize(rows: QuerySet[Any], *, nowait: bool = False) -> list[Any]:
    """Wait for all who hold these rows, and keep others out. A later statement sees what they committed."""
    return list(rows.select_for_update(of=["self"], nowait=nowait).order_by("pk").values_list("pk", flat=True))


def seize_both(first: QuerySet[Any], second: QuerySet[Any]) -> None:
    """For rows that others lock in either order. It never waits for the one while it holds the other."""
    while True:
        try:
            with transaction.atomic():
                seize(first)
                seize(second, nowait=True)
                return
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable):
                raise
        first, second = second, first


def _hold(table: str, ids: Collection[UUID | None], condition: str = "true") -> set[UUID]:
    if not any(ids):
        return set()
    sql = f"SELECT id FROM {table} WHERE id = ANY(%s::uuid[]) AND {condition} ORDER BY id FOR KEY SHARE"
    return {held for (held,) in fetch(sql, [[wanted for wanted in ids if wanted]])}
