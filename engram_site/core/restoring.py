"""Putting a backup in the place of an installation's data. What was there is set aside, and never deleted."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import psycopg
from psycopg import sql

from engram_site.core import backup, dump, lifecycle, postgres, preparation, processes, versions
from engram_site.core.backup import Manifest
from engram_site.core.errors import CoreError
from engram_site.core.home import Home, Launch
from engram_site.core.postgres_programs import MAJOR_VERSION

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass
class Restoration:
    """Use it while holding the home's turn."""

    home: Home
    saved: zipfile.ZipFile
    manifest: Manifest
    upgrade_postgres: bool
    # Where the earlier data went.
    folder_aside: Path | None = None
    schema_aside: str | None = None
    # Those in the backup that no migration makes.
    foreign_tables: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.external = not self.home.embeds_database
        self.staging = Home(self.home.path / "restoring")
        self.label = f"replaced_{datetime.now(UTC):%Y%m%d_%H%M%S}"

    def check(self) -> bool:
        """Refuse what cannot be restored here, and say whether there is data in the way."""
        if not self.external:
            os.environ["DATABASE_URL"] = self.staging.embedded_url()
        preparation.load_project(self.home)
        if not self.external:
            os.environ["DATABASE_URL"] = ""
        made = versions.Made(self.manifest.version, self.manifest.migrations)
        versions.refuse_newer(made, versions.known_migrations(), "This backup", "")
        if self.external:
            preparation.check_database(self.home)
            preparation.require_pgvector()
            from django.db import connection

            major, in_use = (
                connection.connection.info.server_version // 10_000,
                bool(dump.tables(connection.connection)),
            )
        else:
            major, in_use = MAJOR_VERSION, self.home.cluster.exists()
        self._refuse_other_postgres(major)
        return in_use or any(file.parent != self.home.path for file in backup.saved_files(self.home))

    def _refuse_other_postgres(self, here: int) -> None:
        there = self.manifest.postgres
        if there == here or (there < here and self.upgrade_postgres):
            return
        raise CoreError(
            f"This backup is from PostgreSQL {there}, and the database here is PostgreSQL {here}. Nothing was changed."
            f"\nSet DATABASE_URL to an empty database on PostgreSQL {there}, and restore into that."
            + (f" Or move the data to PostgreSQL {here}: add --upgrade-postgres." if there < here else "")
        )

    def run(self) -> None:
        """The embedded database is built beside the present one, and the core stops only once that has worked."""
        try:
            self._clear_staging()
            self.staging.create()
            self._unpack_files()
            if self.external:
                self._stop_core()
                self._load()
            else:
                with postgres.running(self.staging):
                    postgres.provision(self.staging)
                    self._load()
                self._stop_core()
        except OSError as error:
            self._clear_staging()
            raise CoreError(f"Could not unpack the backup: {error}. The present data is unchanged.") from error
        except BaseException:
            self._clear_staging()
            raise
        self._swap()
        self._clear_staging()

    def _stop_core(self) -> None:
        lifecycle.stop(self.home)
        self.home.record(Launch(port=self.home.launch().port))

    def _clear_staging(self) -> None:
        processes.end_postgres(self.staging)  # A killed restore leaves its server running.
        shutil.rmtree(self.staging.path, ignore_errors=True)

    def _unpack_files(self) -> None:
        for member in self.saved.infolist():
            if member.filename.startswith("home/"):
                self.saved.extract(member, self.staging.path)
        for path in (self.staging.path / "home").rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        os.sync()

    def _load(self) -> None:
        """In one transaction, so that a failure leaves an external database as it was."""
        from django.db import DatabaseError, connection, transaction

        try:
            with transaction.atomic():
                connection.connection.execute("SELECT pg_advisory_xact_lock(%s)", [preparation.MIGRATION_LOCK])
                self._set_tables_aside(connection.connection)
                self._make_tables()
                self._fill_tables(connection.connection)
        except (DatabaseError, psycopg.Error) as error:
            cause = str(error).partition("\n")[0]  # The lines after it quote rows.
            raise CoreError(f"The backup could not be loaded: {cause}\nThe present data is unchanged.") from error
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]

    def _set_tables_aside(self, database: dump.Database) -> None:
        if not (tables := dump.tables(database)):
            return
        self.schema_aside, schema = self.label, sql.Identifier(self.label)
        database.execute(sql.SQL("CREATE SCHEMA {}").format(schema))
        for table in tables:
            database.execute(table.statement("ALTER TABLE {table} SET SCHEMA ") + schema)
        functions = """SELECT oid::regprocedure::text FROM pg_proc p WHERE pronamespace = current_schema()::regnamespace
                       AND proowner = current_user::regrole
                       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')"""
        for (function,) in database.execute(functions).fetchall():
            database.execute(sql.SQL("ALTER ROUTINE {} SET SCHEMA {}").format(sql.SQL(function), schema))

    def _make_tables(self) -> None:
        """As they were when the backup was made."""
        from django.db import connection
        from django.db.migrations.executor import MigrationExecutor

        executor = MigrationExecutor(connection)
        applied = set(self.manifest.migrations)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate([], [step for step in plan if (step[0].app_label, step[0].name) in applied])

    def _fill_tables(self, database: dump.Database) -> None:
        from accounts.policies import install_policies

        tables = dump.tables(database)
        with dump.unguarded(database):
            for table in tables:
                self._fill(database, table)
        for name, value in self.manifest.sequences.items():
            database.execute("SELECT setval(to_regclass(quote_ident(%s)), %s)", [name, value])
        for table in tables:
            saved = self.manifest.indexes[table.name]
            for name in saved.keys() - dump.indexes(database, table).keys():
                database.execute(saved[name].encode())
        self.foreign_tables = sorted(self.manifest.rows.keys() - {table.name for table in tables})
        install_policies()
        preparation.migrate()
        for table in dump.tables(database):
            database.execute(table.statement("ANALYZE {table}"))

    def _fill(self, database: dump.Database, table: dump.Table) -> None:
        columns = self.manifest.columns.get(table.name, [])
        if set(columns) != set(table.columns):
            raise CoreError(
                f"This backup's table {table.name} is not as this version's migrations make it. "
                f"The present data is unchanged.\nRestore it with the Engram that made it, {self.manifest.version}."
            )
        with self.saved.open(backup.rows_member(table.name)) as rows:
            if dump.load(database, dump.Table(table.name, columns), rows) != self.manifest.rows[table.name]:
                raise CoreError(f"This backup lacks rows of {table.name}. The present data is unchanged.")

    def _swap(self) -> None:
        aside, unpacked = self.home.path / self.label, self.staging.path / "home"
        aside.mkdir(mode=0o700)
        for name in backup.SAVED:
            _move(self.home.path / name, aside / name)
            _move(unpacked / name, self.home.path / name)
        if not self.external:
            if self.home.cluster.exists():
                Home(aside).cluster.parent.mkdir(mode=0o700)
                shutil.move(self.home.cluster, Home(aside).cluster)
            shutil.move(self.staging.cluster, self.home.cluster)
        os.sync()
        # A new home has only the key that was made for it a moment ago.
        if self.schema_aside or [path.name for path in aside.iterdir()] != [backup.SECRET_KEY]:
            self.folder_aside = aside
        else:
            shutil.rmtree(aside)


def _move(source: Path, target: Path) -> None:
    """A folder's contents move and the folder stays, since it may be a link or a mount point."""
    if source.is_dir():
        for child in list(source.iterdir()):
            target.mkdir(mode=0o700, exist_ok=True)
            shutil.move(child, target / child.name)
    elif source.exists():
        shutil.move(source, target)


@contextmanager
def opened(file: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """A backup, every byte of which has been read and found whole."""
    try:
        saved = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise CoreError(f"{file} is not a backup of Engram, or is cut short. Nothing was changed.") from error
    with saved:
        try:
            manifest = _manifest_of(saved)
            names = set(saved.namelist())
            whole = names >= set(map(backup.rows_member, manifest.rows)) and saved.testzip() is None
            whole = whole and sum(name.startswith("home/") for name in names) == manifest.files
        except (*_DAMAGE, OSError, ValueError, TypeError, KeyError):
            whole = False
        if not whole:
            raise CoreError(f"{file} is damaged. Nothing was changed. Restore another copy, or an earlier backup.")
        yield saved, manifest


def _manifest_of(saved: zipfile.ZipFile) -> Manifest:
    if backup.MANIFEST not in saved.namelist():
        raise CoreError(f"{saved.filename} is not a backup of Engram. For an export, use `engram import`.")
    fields = json.loads(saved.read(backup.MANIFEST))
    # Before anything else is read from it, since a newer version may write other fields.
    versions.refuse_newer(versions.Made(fields["version"], []), [], "This backup", "")
    return Manifest(**fields | {"migrations": [tuple(migration) for migration in fields["migrations"]]})
