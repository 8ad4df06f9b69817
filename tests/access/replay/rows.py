"""Every row of an organization, to see what a request changed."""

from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from django.db import transaction

from accounts.sql import fetch

# Being read or refused leaves these traces, and the event of a refused operation.
_LOGS = ("sharing_read", "accounts_signinfailure", "accounts_unsealed")
# Engram marks a dispute for the owner wherever the other memory is. The writing token never learns of it.
_SIDE_EFFECTS = ("last_used_at", "last_login", "disputed_by")


class Row(NamedTuple):
    table: str
    digest: str
    owner: str | None


def rows_of(caller):
    with caller.tenant():
        return {Row(*row) for row in fetch(_every_row())}


@cache
def _every_row():
    tables = fetch(
        """SELECT relname::text, array_agg(attname::text) FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
           WHERE relrowsecurity AND relname <> ALL(%s) AND attnum > 0 AND NOT attisdropped GROUP BY 1""",
        [list(_LOGS)],
    )
    return " UNION ALL ".join(_rows_in(table, columns) for table, columns in tables)


def _rows_in(table, columns):
    compared = ", ".join(f'"{column}"' for column in columns if column not in _SIDE_EFFECTS)
    owners = [f"{column}::text" for column in ("owner_id", "user_id", "actor_id", "id") if column in columns]
    kept = "detail #>> '{operation,outcome}' IS DISTINCT FROM 'refused'" if table == "accounts_auditevent" else "true"
    return f"""SELECT '{table}'::text, md5(ROW({compared})::text), coalesce({", ".join([*owners, "NULL"])})
               FROM {table} WHERE {kept}"""


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
