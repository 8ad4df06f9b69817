"""`readable` asked the other way round: which grants reach these memories."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor, Place
from accounts.sql import fetch
from memories.models import Memory, Placed, Tier
from sharing import keys


@dataclass(frozen=True)
class Access:
    """One grant in force that reaches one of the rows asked about."""

    row: int
    grant_id: UUID
    grain: str
    user_id: UUID
    user_name: str
    may_delegate: bool
    pin: Place


def access_to(rows: Sequence[Placed]) -> list[Access]:
    """A row is a memory, or a source that stands for the memories which will be derived from it."""
    params = {
        "now": timezone.now(),
        "serials": [getattr(row, "serial", None) for row in rows],
        "owners": [row.owner_id for row in rows],
        "projects": [row.project_id for row in rows],
        "contexts": [row.context_id for row in rows],
        "exposures": [str(row.exposure) for row in rows],
        "tiers": [str(getattr(row, "tier", Tier.LASTING)) for row in rows],
        "statuses": [str(row.status if isinstance(row, Memory) else Memory.Status.ACTIVE) for row in rows],
    }
    return [Access(*row[:6], Place(*row[6:])) for row in fetch(_access_sql(), params)]  # type: ignore[call-arg]


@cache
def _access_sql() -> str:
    reaching = keys.each_grain(
        lambda grain, table: (
            f"""
            SELECT m.n - 1, g.id, '{grain}', g.user_id, (SELECT name FROM accounts_user WHERE id = g.user_id),
                   g.may_delegate, g.pin_project_id, g.pin_context_id
            FROM m JOIN {table} g ON {keys.reaches(grain)}
            WHERE {keys.BELIEVED.format(m="m")} AND {keys.in_force(grain)}"""
        )
    )
    return f"""
        WITH m(serial, owner_id, project_id, context_id, exposure, tier, status, n) AS (
            SELECT * FROM unnest(%(serials)s::bigint[], %(owners)s::uuid[], %(projects)s::uuid[], %(contexts)s::uuid[],
                                 %(exposures)s::text[], %(tiers)s::text[], %(statuses)s::text[]) WITH ORDINALITY)
        {reaching} ORDER BY 1, 2"""


def readers_of(owner: Actor, rows: Sequence[Placed]) -> list[set[str]]:
    """For each of the owner's rows, the names of all who can read it: the owner, its person, and grantees."""
    always = {owner.name}
    if owner.is_agent:
        always.add(fetch("SELECT name FROM accounts_user WHERE id = %s", [owner.lineage[0]])[0][0])
    readers = [set(always) for _ in rows]
    for access in access_to(rows):
        readers[access.row].add(access.user_name)
    return readers
