"""Moving an installation to the version that is installed, with a way back."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import psycopg

from engram_site.core import backup, preparation, versions
from engram_site.core.errors import CoreError
from engram_site.core.home import Home

FOLDER = "backups"
# They hold what has since been erased, so they do not pile up.
BACKUPS_KEPT = 2
_PREFIX = "before-upgrade-"


def is_due(home: Home) -> bool:
    """Whether the running core should make way. Whatever would stop the upgrade is said while that core still runs."""
    if versions.running_build(home) == versions.build():
        return False
    running = versions.running_build(home).split()[0]
    if versions.is_newer(running, versions.installed()):
        raise CoreError(
            f"The running core is a newer version, Engram {running}, and this is {versions.installed()}. "
            f"It was left running.\nInstall Engram {running} or later and try again. {_way_back(home)}"
        )
    preparation.load_project(home)
    preparation.check_database(home)
    from engram_site.core.broker import database_address

    with psycopg.connect(database_address()) as database:
        if not (_is_behind(home, database) or versions.is_newer(versions.installed(), running)):
            return False
        if home.embeds_database:
            versions.refuse_other_cluster(home)
        _require_room(home, database)
    return True


@contextmanager
def safeguarded(home: Home) -> Iterator[None]:
    """Around migrating: refuse data from a newer version, and back up data from an older one."""
    from django.db import DatabaseError, connection, transaction

    if not _is_behind(home, connection.connection):
        yield
        return
    saved = _back_up(home)
    # Before migrating, since a service manager tries a failing upgrade again and again.
    for old in sorted(saved.parent.glob(f"{_PREFIX}*.zip"))[:-BACKUPS_KEPT]:
        old.unlink()
    try:
        # The earlier version would refuse a half-migrated database, and the next attempt's backup of it too.
        with transaction.atomic():
            yield
    except Exception as error:
        cause = error if isinstance(error, DatabaseError) else repr(error)
        raise CoreError(
            f"The upgrade to Engram {versions.installed()} failed: {cause}\n"
            f"The data is as it was, and is also saved in {saved}. To go back, install the earlier version."
        ) from error


def _is_behind(home: Home, database: psycopg.Connection) -> bool:
    if (made := versions.of_database(database)) is None:
        return False
    known = versions.known_migrations()
    versions.refuse_newer(made, known, "The database", _way_back(home))
    return versions.is_behind(made, known)


def _way_back(home: Home) -> str:
    return (
        "To stay with this version, run `engram restore FILE --replace` with a backup from before the upgrade: "
        f"those that `engram serve` made are in {home.path / FOLDER}."
    )


def _back_up(home: Home) -> Path:
    target = home.path / FOLDER / f"{_PREFIX}{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    print(f"Upgrading to Engram {versions.installed()}. First backing up to {target}", file=sys.stderr)
    backup.write(home, target)
    return target


def _require_room(home: Home, database: psycopg.Connection) -> None:
    [(rows,)] = database.execute("SELECT pg_database_size(current_database())")
    needed = rows + sum(file.stat().st_size for file in backup.saved_files(home) if file.exists())
    if shutil.disk_usage(home.path).free < needed:
        raise CoreError(
            f"An upgrade starts with a backup, which may need {needed // 10**6:,} MB under {home.path}. "
            "Make room, and run `engram serve` again. The earlier version was left running."
        )
