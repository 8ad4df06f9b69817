"""The database's rows, as PostgreSQL's COPY text.

pg_dump is not used. It cannot read past forced row-level security under a plain role, and needs programs that match
the server. The tables themselves are made again by the migrations.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

import psycopg
from psycopg import sql

from engram_site.core.errors import CoreError

Database = psycopg.Connection[Any]

# `accounts.tenancy` names it too, and cannot be imported without Django.
ORGANIZATION_SETTING = "engram.organization_id"
_OWN_TABLES = """
    SELECT c.oid, c.relname FROM pg_class c
    WHERE c.relkind = 'r' AND c.relnamespace = current_schema()::regnamespace AND pg_has_role(c.relowner, 'USAGE')
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')"""
_SESSION = """SET DateStyle = ISO; SET extra_float_digits = 3; SET client_encoding = UTF8;
              SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"""
_BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]

    def statement(self, template: str) -> sql.Composed:
        columns = sql.SQL(", ").join(map(sql.Identifier, self.columns))
        return sql.SQL(template).format(table=sql.Identifier(self.name), columns=columns)


@contextmanager
def snapshot(address: str) -> Iterator[Database]:
    """A connection that sees one moment throughout, and blocks no write."""
    with psycopg.connect(address) as database:
        database.isolation_level, database.read_only = psycopg.IsolationLevel.REPEATABLE_READ, True
        database.execute(_SESSION)
        for table in tables(database):  # No migration may change one halfway.
            database.execute(table.statement("LOCK {table} IN ACCESS SHARE MODE"))
        yield database


def tables(database: Database) -> list[Table]:
    rows = database.execute(
        f"""SELECT relname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0
                                  AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)
            FROM ({_OWN_TABLES}) t ORDER BY 1"""
    )
    return [Table(*row) for row in rows]


def sequences(database: Database) -> dict[str, int]:
    used = """SELECT sequencename, last_value FROM pg_sequences
              WHERE schemaname = current_schema() AND last_value IS NOT NULL"""
    return dict(database.execute(used).fetchall())


def indexes(database: Database, table: Table) -> dict[str, str]:
    """With the vector graph, which no migration makes. Each definition leaves the schema to the search path."""
    rows = database.execute(
        """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid, 0, true) FROM pg_index
            WHERE indisvalid AND indrelid = quote_ident(%s)::regclass""",
        [table.name],
    )
    return dict(rows.fetchall())


def save(database: Database, table: Table, out: IO[bytes]) -> int:
    """Write every row of a table, and return how many that was."""
    rows = 0
    for _ in _views_of(database, table):
        with database.cursor() as cursor:
            with cursor.copy(table.statement("COPY (SELECT {columns} FROM {table}) TO STDOUT")) as copy:
                for row in copy:
                    out.write(row)
            rows += cursor.rowcount
    return rows


def _views_of(database: Database, table: Table) -> Iterator[None]:
    """Under row-level security a table is seen one organization at a time."""
    if not database.execute("SELECT FROM row_security_active(quote_ident(%s)) a WHERE a", [table.name]).rowcount:
        yield
        return
    _require_whole_view(database, table)
    for (organization,) in database.execute("SELECT id::text FROM accounts_organization ORDER BY 1").fetchall():
        database.execute("SELECT set_config(%s, %s, true)", [ORGANIZATION_SETTING, organization])
        yield


def _require_whole_view(database: Database, table: Table) -> None:
    """The organizations together see all of a table only if Engram's own policy is the one that decides."""
    policies = _reading_policies(database, table.name)
    size = database.execute("SELECT FROM pg_relation_size(quote_ident(%s)) size WHERE size > 0", [table.name])
    if size.rowcount and (len(policies) != 1 or policies != _reading_policies(database, "accounts_user")):
        raise CoreError(
            f"Row-level security may hide rows of {table.name} from this role, so a backup could be partial. "
            "Run `engram backup` with a DATABASE_URL whose role is a superuser, or owns the tables and has BYPASSRLS."
        )


def _reading_policies(database: Database, table: str) -> list[Any]:
    return database.execute(
        """SELECT permissive, roles, qual FROM pg_policies
           WHERE schemaname = current_schema() AND tablename = %s AND cmd IN ('ALL', 'SELECT')""",
        [table],
    ).fetchall()


def load(database: Database, table: Table, rows: IO[bytes]) -> int:
    """Fill a table in place of what its migration put there, and return how many rows that was."""
    database.execute(table.statement("DELETE FROM {table}"))
    with database.cursor() as cursor:
        with cursor.copy(table.statement("COPY {table} ({columns}) FROM STDIN")) as copy:
            while block := rows.read(_BLOCK_BYTES):
                copy.write(block)
        return cursor.rowcount


@contextmanager
def unguarded(database: Database) -> Iterator[None]:
    """Lift the policies and triggers that would refuse a load. Foreign keys are still checked, at the end."""
    database.execute(_SESSION)
    every = tables(database)
    own = "SELECT relname FROM pg_class WHERE relforcerowsecurity AND relnamespace = current_schema()::regnamespace"
    forced = {name for (name,) in database.execute(own)}
    for table in every:
        database.execute(table.statement("ALTER TABLE {table} NO FORCE ROW LEVEL SECURITY, DISABLE TRIGGER USER"))
    database.execute("SET CONSTRAINTS ALL DEFERRED")  # Migrations leave some immediate.
    yield
    database.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
    for table in every:
        force = ", FORCE ROW LEVEL SECURITY" if table.name in forced else ""
        database.execute(table.statement("ALTER TABLE {table} ENABLE TRIGGER USER" + force))
