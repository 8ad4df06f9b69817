"""What the API does not show, read in this process from a core's database. All of it needs `database_of`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean

from benchmarks.client import Client
from benchmarks.core import Core
from engram_site.cli.operator import as_operator


@contextmanager
def database_of(core: Core) -> Iterator[None]:
    """Django is set up once in a process, so a process can look into only one core."""
    os.environ.clear()
    os.environ.update(core.environment)
    with as_operator():
        yield


def settle() -> None:
    """Finish now what the worker and autovacuum would do in the minutes after a bulk load."""
    from django.db import connection

    from accounts.users import organization_ids
    from memories.index.folding import fold_step

    for organization_id in organization_ids():
        while fold_step(organization_id):
            pass
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def vector_overlap(client: Client, queries: Sequence[str]) -> float:
    from accounts.tokens import authenticated
    from recall.search import CANDIDATES, nearest

    def overlap(query: str) -> float:
        with authenticated(client.token) as actor:
            exact = nearest(actor, query, CANDIDATES, exact=True)
            return len(set(exact).intersection(nearest(actor, query, CANDIDATES))) / len(exact)

    return fmean(map(overlap, queries))


def memory_count() -> int:
    from accounts.tenancy import tenant
    from accounts.users import organization_ids
    from memories.models import Memory

    def count(organization_id: int) -> int:
        with tenant(organization_id):
            return Memory.objects.count()

    return sum(map(count, organization_ids()))


def table_sizes() -> dict[str, int]:
    """Bytes with indexes, largest first."""
    from accounts.sql import fetch

    return dict(fetch("SELECT relname::text, pg_total_relation_size(relid) FROM pg_stat_user_tables ORDER BY 2 DESC"))
