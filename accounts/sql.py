"""Prepared SQL for the hot paths, where building an ORM query costs more than running it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from uuid import UUID

import orjson
import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from psycopg.types.json import set_json_loads

Params = Mapping[str, Any] | Sequence[Any]

set_json_loads(orjson.loads)


class _PreparedCursor(psycopg.Cursor[tuple[Any, ...]]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> "_PreparedCursor":
        return super().execute(query, params, prepare=True, binary=True)


def fetch(sql: str, params: Params = ()) -> list[tuple[Any, ...]]:
    """Run one statement in the current transaction and return its rows, if it has any."""
    database = connections[DEFAULT_DB_ALIAS]  # Once, since each use of Django's `connection` looks it up again.
    if database.connection is None:
        database.ensure_connection()
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with wrap(_PreparedCursor(database.connection)) as cursor:  # type: ignore[arg-type]
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.rownumber is not None else []


def insert(rows: Sequence[models.Model]) -> None:
    """`bulk_create` for rows of one model whose values are JSON types, UUIDs or datetimes."""
    if not rows:
        return
    sql, columns = _insert_statement(type(rows[0]))
    document = orjson.dumps([{column: getattr(row, name) for column, name in columns} for row in rows])
    for row, (pk,) in zip(rows, fetch(sql, [document.decode()]), strict=True):
        row.pk = pk
        row._state.adding = False


@cache
def _insert_statement(model: type[models.Model]) -> tuple[str, list[tuple[str, str]]]:
    meta = model._meta
    columns = [(str(field.column), field.attname) for field in meta.concrete_fields if field is not meta.auto_field]
    names = ", ".join(f'"{column}"' for column, _ in columns)
    rows = f"json_populate_recordset(NULL::{meta.db_table}, %s::json)"
    return f'INSERT INTO {meta.db_table} ({names}) SELECT {names} FROM {rows} RETURNING "{meta.pk.column}"', columns


def take_turns(purpose: str, subject: UUID | str) -> None:
    """Wait for any other transaction that holds this purpose for this subject, and hold it until ours ends."""
    fetch("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"{purpose}:{subject}"])
