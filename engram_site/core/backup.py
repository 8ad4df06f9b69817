"""A backup: one zip with the database's rows, the files and the keys of a whole installation."""

import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import psycopg

from engram_site.core import dump, postgres, versions
from engram_site.core.drafts import private_draft
from engram_site.core.errors import CoreError
from engram_site.core.home import Home
from engram_site.core.locks import lock

FORMAT = "engram-backup"
MANIFEST = "backup.json"
SECRET_KEY = "secret-key"
# What a home holds beside its database that cannot be made again.
SAVED = ("files", "vault", "keys", "credentials", "owner-token", SECRET_KEY)


@dataclass(frozen=True)
class Manifest:
    format: str
    created_at: str
    version: str
    postgres: int
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    rows: dict[str, int]
    sequences: dict[str, int]
    indexes: dict[str, dict[str, str]]
    files: int


def rows_member(table: str) -> str:
    return f"database/{table}.copy"


def write(home: Home, target: Path) -> Manifest:
    """Save the installation, whose database is up. `target` appears whole or not at all, for its owner alone."""
    target = target.resolve()
    if target.exists() and not target.is_file():
        raise CoreError(f"{target} is not an ordinary file. Name a file, and send that on afterwards.")
    if any(target.is_relative_to(home.path / name) for name in (*SAVED, "postgres", "run")):
        raise CoreError(f"{target} is among the files that Engram itself keeps. Choose another place.")
    try:
        with _only_backup(home) as held, private_draft(target) as draft:
            return _write(home, held, draft)
    except OSError as error:
        raise CoreError(f"Could not write the backup {target}: {error.strerror}.") from error
    except psycopg.Error as error:
        raise CoreError(f"Could not read the database, so no backup was written: {error}") from error


def _write(home: Home, held: Path, draft: IO[bytes]) -> Manifest:
    # Files come and go with their rows. Those that are there just before or just after the snapshot cover its rows.
    _hold_files(home, held)
    with dump.snapshot(_address(home)) as database, zipfile.ZipFile(draft, "w", strict_timestamps=False) as backup:
        _hold_files(home, held)
        backup.compression, backup.compresslevel = zipfile.ZIP_DEFLATED, 1
        if (made := versions.of_database(database)) is None:
            raise CoreError("The database has no tables yet, so there is nothing to back up.")
        tables = dump.tables(database)
        manifest = Manifest(
            format=FORMAT,
            created_at=datetime.now(UTC).isoformat(timespec="seconds"),
            version=made.version,
            postgres=database.info.server_version // 10_000,
            migrations=made.migrations,
            columns={table.name: table.columns for table in tables},
            rows={table.name: _save_rows(database, table, backup) for table in tables},
            sequences=dump.sequences(database),
            indexes={table.name: dump.indexes(database, table) for table in tables},
            files=_save_files(home, held, backup),
        )
        backup.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def _address(home: Home) -> str:
    if home.embeds_database:
        return home.embedded_url(postgres.SUPERUSER)
    from engram_site.core.broker import database_address

    return database_address()


def _save_rows(database: dump.Database, table: dump.Table, backup: zipfile.ZipFile) -> int:
    member = backup.open(rows_member(table.name), "w", force_zip64=True)
    with io.BufferedWriter(member, 2**20) as out:
        return dump.save(database, table, out)


def _save_files(home: Home, held: Path, backup: zipfile.ZipFile) -> int:
    # The key in use, which ENGRAM_SECRET_KEY may give in place of the file.
    backup.writestr(f"home/{SECRET_KEY}", home.secret_key())
    files = [file for file in sorted(held.rglob("*")) if file.is_file() and file != held / SECRET_KEY]
    for file in files:
        backup.write(file, f"home/{file.relative_to(held)}", zipfile.ZIP_STORED)
    return len(files) + 1


def _hold_files(home: Home, held: Path) -> None:
    """Give each file a second name, so that deleting it during the backup does not take it from the backup."""
    for file in saved_files(home):
        link = held / file.relative_to(home.path)
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            if link.exists() and link.samefile(file):
                continue
            link.unlink(missing_ok=True)
            link.hardlink_to(file.resolve())
        except FileNotFoundError:
            continue
        except OSError:  # It is on another file system.
            link.symlink_to(file)


def saved_files(home: Home) -> Iterator[Path]:
    for top in (home.path / name for name in SAVED):
        if top.is_file():
            yield top
        for folder, _, names in os.walk(top, onerror=_unless_gone, followlinks=True):
            yield from (Path(folder, name) for name in names)


def _unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


@contextmanager
def _only_backup(home: Home) -> Iterator[Path]:
    held = home.run / "backup"
    with lock(home.run / "backup.lock", patience=float("inf")):
        shutil.rmtree(held, ignore_errors=True)  # What a killed backup left.
        held.mkdir()
        try:
            yield held
        finally:
            shutil.rmtree(held)
