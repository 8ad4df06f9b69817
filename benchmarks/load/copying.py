"""Gives a user a copy of all that another holds, in SQL, as the restricted role. It needs `database_of`.

Ids, serials, markers, terms, threads and postings are the copy's own. Vectors are the original's, and fingerprints are
only made distinct.
"""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import connection, models

from accounts.tenancy import tenant
from benchmarks.load.markers import marker
from memories.index.digest import _thread_of
from memories.index.keys import posting_keys, term_key
from memories.index.models import Entry, Posting
from memories.index.versions import live_versions
from memories.language.terms import find_terms
from memories.models import Context, Memory, Message, Project, Provenance, Source

_OWNED = "owner_id = %(owner)s"
_OF_ITS_MEMORIES = "IN (SELECT serial FROM original_memories_memory)"
# In the order of their foreign keys.
_ORIGINALS: dict[type[models.Model], str] = {
    Project: _OWNED,
    Context: _OWNED,
    Source: _OWNED,
    Message: "source_id IN (SELECT id FROM original_memories_source)",
    Memory: f"{_OWNED} ORDER BY serial",
    Provenance: f"memory_id {_OF_ITS_MEMORIES} ORDER BY id",
    Entry: f"memory_id {_OF_ITS_MEMORIES} ORDER BY memory_id",
    Posting: "key BETWEEN %(prefix)s AND %(prefix)s | 4294967295 ORDER BY key, lot",
}


def _retagged(column: str) -> str:
    # The last 32 bits of an id are random, and the rest is unique without them.
    return f"overlay({column}::text PLACING %(tag)s FROM 29)::uuid"


_COPIED = {
    "organization_id": "%(organization)s",
    **dict.fromkeys(["owner", "owner_id"], "%(owner)s"),
    **{column: _retagged(column) for column in ("id", "project_id", "context_id", "source_id")},
    **{column: f"{column} + %(shift)s" for column in ("serial", "memory_id")},
    "disputed_by": "ARRAY(SELECT rival + %(shift)s FROM unnest(disputed_by) rival)",
    "text": "replace(text, %(old_marker)s, %(marker)s)",
    "entities": "replace(entities::text, %(old_marker)s, %(marker)s)::text[]",
    "fingerprint": "fingerprint # %(shift)s",
    "key": "%(prefix)s | CASE key & 4294967295 WHEN %(old_key)s THEN %(key)s ELSE key & 4294967295 END",
    "terms": """CASE position(%(old_term)s IN terms) WHEN 0 THEN terms
                ELSE overlay(terms PLACING %(term)s FROM position(%(old_term)s IN terms)) END""",
    "head": """overlay(head PLACING coalesce((%(threads)s::bytea[])[
                   array_position(%(old_threads)s::bytea[], substr(head, 1, 8))], substr(head, 1, 8)) FROM 1)""",
}


@dataclass(frozen=True)
class Holder:
    number: int
    id: UUID
    organization: int


class Original:
    """Read into temporary tables, since row-level security lets no statement reach two organizations."""

    def __init__(self, holder: Holder) -> None:
        self._holder = holder
        with tenant(holder.organization), connection.cursor() as cursor:
            self._version = live_versions()[0].id
            for model, rows in _ORIGINALS.items():
                table = model._meta.db_table
                cursor.execute(
                    f"CREATE TEMPORARY TABLE original_{table} AS SELECT * FROM {table} WHERE {rows}",
                    {"owner": holder.id, "prefix": self._prefix(holder)},
                )
            cursor.execute("SELECT min(serial), max(serial) FROM original_memories_memory")
            self._first_serial, self._last_serial = cursor.fetchone()
            self._contexts = list(Context.objects.filter(owner=holder.id).values_list("id", flat=True))

    def copy_to(self, holder: Holder) -> None:
        with tenant(holder.organization), connection.cursor() as cursor:
            cursor.execute("SET LOCAL synchronous_commit = off")
            values = self._values(holder)
            for model in _ORIGINALS:
                cursor.execute(_copy_statement(model), values)

    def discard(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute("DISCARD TEMPORARY")

    def _values(self, holder: Holder) -> dict[str, Any]:
        tag = f"{holder.number:08x}"
        old_key, key = (term_key(*find_terms(marker(each.number))) for each in (self._holder, holder))
        return {
            "organization": holder.organization,
            "owner": holder.id,
            "tag": tag,
            "shift": _reserve(self._last_serial - self._first_serial + 1) - self._first_serial,
            "old_marker": marker(self._holder.number),
            "marker": marker(holder.number),
            "prefix": self._prefix(holder),
            "old_key": old_key,
            "key": key,
            "old_term": old_key.to_bytes(4, "little"),
            "term": key.to_bytes(4, "little"),
            "old_threads": [_thread(self._holder.id, context) for context in self._contexts],
            "threads": [_thread(holder.id, UUID(context.hex[:-8] + tag)) for context in self._contexts],
        }

    def _prefix(self, holder: Holder) -> int:
        return posting_keys(self._version, holder.id, [0])[0]


def _thread(owner: UUID, context: UUID) -> bytes:
    return _thread_of(Memory(owner_id=owner, context_id=context, position=0)).to_bytes(8, "little")


def _reserve(count: int) -> int:
    """The first of this many serials. The lock is the session's, so that copies do not wait for each other's commit."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('serials'))")
        cursor.execute(
            "SELECT setval(name, nextval(name) + %s) FROM pg_get_serial_sequence('memories_memory', 'serial') name",
            [count - 1],
        )
        [last] = cursor.fetchone()
        cursor.execute("SELECT pg_advisory_unlock(hashtext('serials'))")
    return int(last) - count + 1


def _copy_statement(model: type[models.Model]) -> str:
    table, numbered = model._meta.db_table, model._meta.auto_field if model is not Memory else None
    columns = [str(field.column) for field in model._meta.concrete_fields if field is not numbered]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(_COPIED.get(column, f'"{column}"') for column in columns)
    return f"INSERT INTO {table} ({names}) SELECT {values} FROM original_{table}"
