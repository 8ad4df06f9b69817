"""Moves the vectors of large owners into the HNSW graph, away from the write path.

A vector is recallable from its commit, by an exact scan. The graph only makes a large store fast, and each insertion
costs milliseconds, so small owners never enter it.
"""

from uuid import UUID

from django.db import connection

from accounts.sql import fetch
from accounts.tenancy import tenant
from memories.index.versions import Version, live_versions

LARGE_OWNER = 4000  # memories
LEAST_TO_FOLD = 64  # fewer are as quickly scanned
ROWS_PER_STEP = 128
WIDEST_IN_GRAPH = 4000  # pgvector's limit; wider vectors are always scanned
GRAPH_OPTIONS = "m = 16, ef_construction = 100"


def graph_vector(version: Version, column: str) -> str:
    """The indexed expression. A query must spell it the same way to use the graph."""
    return f"({column}::halfvec({version.encoder.dimensions}))"


def fold_step(organization_id: int) -> int:
    """Fold some of what is waiting, in a transaction of its own, and return how many vectors that was."""
    with tenant(organization_id):
        waiting = [(version, owner) for version in live_versions() for owner in _owners_waiting(version)]
        for version, owner in waiting:
            if version.encoder.dimensions > WIDEST_IN_GRAPH:
                continue
            if not version.has_graph:
                _create_graph(version)
            return _fold(version, owner)
    return 0


def _owners_waiting(version: Version) -> list[UUID]:
    rows = fetch(
        """SELECT owner FROM memories_entry e WHERE NOT folded AND version = %s GROUP BY owner
           HAVING CASE WHEN count(*) >= %s
                       THEN EXISTS (SELECT FROM memories_memory WHERE owner_id = e.owner OFFSET %s) END""",
        [version.id, LEAST_TO_FOLD, LARGE_OWNER],
    )
    return [owner for (owner,) in rows]


def _create_graph(version: Version) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"""CREATE INDEX IF NOT EXISTS {version.graph_name} ON memories_entry
                USING hnsw ({graph_vector(version, "embedding")} halfvec_ip_ops) WITH ({GRAPH_OPTIONS})
                WHERE folded AND version = {version.id}"""
        )


def _fold(version: Version, owner: UUID) -> int:
    folded = fetch(
        """UPDATE memories_entry SET folded = true WHERE ctid = ANY(ARRAY(
               SELECT ctid FROM memories_entry WHERE NOT folded AND version = %s AND owner = %s
               LIMIT %s FOR NO KEY UPDATE SKIP LOCKED))
           RETURNING 1""",
        [version.id, owner, ROWS_PER_STEP],
    )
    return len(folded)
