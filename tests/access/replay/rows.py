"""Every row of an organization, to see what a request changed."""

from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from django.db import transaction

from accounts.sql import fetch

# Being read or refused leaves these traces, and the event of a refused operation.
_LOGS = ("sharing_read", "accounts_signinfailure", "accounts_unsealed")
# Engram marks a dispute for the owner wherever the other memory is. The writing token never learns of it.
_SIDE_EFFECTS = "ARRAY['last_used_at', 'last_login', 'disputed_by']"


class Row(NamedTuple):
    table: str
    digest: str
    owner: str | None


def rows_of(caller):
    with caller.tenant():
        return {Row(*row) for row in fetch(_every_row())}


@cache
def _every_row():
    tables = fetch("SELECT relname::text FROM pg_class WHERE relrowsecurity AND relname <> ALL(%s)", [list(_LOGS)])
    rows = " UNION ALL ".join(
        f"SELECT '{table}'::text, to_jsonb(t) - {_SIDE_EFFECTS} FROM {table} t" for (table,) in tables
    )
    return f"""SELECT name, md5(row::text), coalesce(row->>'owner_id', row->>'user_id', row->>'actor_id', row->>'id')
               FROM ({rows} OFFSET 0) every(name, row)
               WHERE row #>> '{{detail,operation,outcome}}' IS DISTINCT FROM 'refused' """


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
