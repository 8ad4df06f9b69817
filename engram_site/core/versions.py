"""Which Engram and which PostgreSQL made some data, and the refusal of data that this installation would harm."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psycopg
from packaging.version import Version
from psycopg import sql

from engram_site.core.errors import CoreError
from engram_site.core.home import Home, read_if_present
from engram_site.core.postgres_programs import MAJOR_VERSION

# The version stands in a comment on Django's own record of migrations, which every version has.
_MARK = "Engram "
_UNKNOWN = "0"
_PACKAGES = Path(__file__).parents[2]


@dataclass(frozen=True)
class Made:
    """What a database was last brought up to."""

    version: str
    migrations: list[tuple[str, str]]


def installed() -> str:
    return version("engram")


def is_newer(one: str, other: str) -> bool:
    return Version(one) > Version(other)


def build() -> str:
    """The version and a digest of the migrations' names, by which two builds differ without loading either."""
    names = sorted(str(file.relative_to(_PACKAGES)) for file in _PACKAGES.glob("*/migrations/0*.py"))
    return f"{installed()} {hashlib.sha256(repr(names).encode()).hexdigest()[:12]}"


def running_build(home: Home) -> str:
    return read_if_present(home.run / "build") or _UNKNOWN


def of_database(database: psycopg.Connection[Any]) -> Made | None:
    """None for a database that Engram has never used."""
    [(table, comment)] = database.execute(
        "SELECT t, obj_description(t, 'pg_class') FROM to_regclass('django_migrations') t"
    )
    if table is None:
        return None
    migrations = database.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()
    return Made(comment.removeprefix(_MARK) if (comment or "").startswith(_MARK) else _UNKNOWN, migrations)


def mark(database: psycopg.Connection[Any]) -> None:
    database.execute(sql.SQL("COMMENT ON TABLE django_migrations IS {}").format(_MARK + installed()))


def known_migrations() -> set[tuple[str, str]]:
    from django.db.migrations.loader import MigrationLoader

    migrations = MigrationLoader(None).disk_migrations
    return {*migrations, *((app, name) for migration in migrations.values() for app, name in migration.replaces)}


def is_behind(made: Made, known: Collection[tuple[str, str]]) -> bool:
    # Two checkouts can share a version and differ in their migrations.
    return is_newer(installed(), made.version) or not set(made.migrations).issuperset(known)


def refuse_newer(made: Made, known: Collection[tuple[str, str]], what: str, otherwise: str) -> None:
    unknown = [".".join(migration) for migration in made.migrations if migration not in known]
    if is_newer(made.version, installed()):
        raise CoreError(
            f"{what} is from a newer version, Engram {made.version}, and this is {installed()}. Nothing was changed.\n"
            f"Install Engram {made.version} or later and try again. {otherwise}"
        )
    if unknown:
        raise CoreError(
            f"{what} is from a newer version of Engram: this one lacks its migration {unknown[0]}. "
            f"Nothing was changed.\nInstall that version again, or a later one, and try again. {otherwise}"
        )


def refuse_other_cluster(home: Home) -> None:
    """PostgreSQL opens only the files of its own major version."""
    major = read_if_present(home.cluster / "PG_VERSION")
    if not major or major == str(MAJOR_VERSION):
        return
    move = (
        "  2. Run `engram backup FILE` with it.\n"
        "  3. Install this version again, and run `engram restore FILE --replace --upgrade-postgres`."
    )
    raise CoreError(
        f"The database in {home.cluster} was made by PostgreSQL {major}, and this Engram has PostgreSQL "
        f"{MAJOR_VERSION}. Nothing was changed.\n"
        f"  1. Install the version of Engram that last used this folder, which has PostgreSQL {major}.\n"
        + ("  2. Run `engram serve` with it." if major.isdecimal() and int(major) > MAJOR_VERSION else move)
    )
