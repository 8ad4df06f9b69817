"""Makes a database and a broker fit to serve from, or says why they are not. `load_project` comes first."""

import atexit
import gc
import getpass
import os
import sys
from contextlib import suppress

from engram_site.core.errors import CoreError
from engram_site.core.home import Home, read_if_present, write_private
from engram_site.core.project import set_up_django

MIGRATION_LOCK = 0x456E6772


def load_project(home: Home) -> None:
    """Set Django up, turning a bad setting into a message."""
    from django.core.exceptions import ImproperlyConfigured

    # A command is short, and collecting garbage as Django loads and exits would take a third of it.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    _check_database_url(home)
    if not home.url.startswith(("http://", "https://")):
        raise CoreError("ENGRAM_PUBLIC_URL must look like https://memory.example.com.")
    try:
        set_up_django()
    except ImproperlyConfigured as error:
        raise CoreError(str(error)) from error


def _check_database_url(home: Home) -> None:
    import dj_database_url

    try:
        usable = dj_database_url.parse(home.database_url())["ENGINE"] == "django.db.backends.postgresql"
    except (ValueError, KeyError):
        usable = False
    if not usable:
        raise CoreError(
            "DATABASE_URL must look like postgresql://user:password@host:5432/name, with special characters "
            "percent-encoded. Unset it to use the embedded database."
        )


def prepare(home: Home) -> None:
    from django.db import connection

    check_database(home)
    try:
        _migrate(home)
        _check_broker()
        _fetch_model(home)
        save_owner_token(home)
    finally:
        connection.close()


def check_database(home: Home) -> None:
    """Connect once outside the pool, which would retry in silence and then report only a timeout."""
    import psycopg

    from engram_site.core.broker import database_address

    try:
        psycopg.connect(database_address()).close()
    except psycopg.Error as error:
        if home.embeds_database:
            raise CoreError(f"The core of {home.path} is not running. Start it with `engram serve`.") from error
        raise CoreError(
            f"Cannot reach the database that DATABASE_URL names: {str(error).strip()}\n"
            "Correct it, or unset it to use the embedded database."
        ) from error


def save_owner_token(home: Home) -> None:
    """Keep a working token for the client commands. The saved one may be revoked, or another database's."""
    from accounts.errors import Refusal, Unauthenticated
    from accounts.tokens import authenticated
    from actions import operator

    with suppress(Unauthenticated), authenticated(read_if_present(home.owner_token_file)):
        return
    with suppress(Refusal):  # A disabled owner gets none, and the core serves everyone else.
        owner = operator.first_owner(_owner_name())
        write_private(home.owner_token_file, operator.add_token(owner.name, owner.organization.name))


def owner_sign_in_path() -> str:
    from actions import operator

    owner = operator.first_owner(_owner_name())
    return operator.sign_in_path(owner.name, owner.organization.name)


def _migrate(home: Home) -> None:
    from django.db import DatabaseError, connection

    from engram_site.core import upgrade

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # Cores on several hosts may start together.
        try:
            require_pgvector()
            with upgrade.safeguarded(home):
                migrate()
        except DatabaseError as error:
            raise CoreError(f"Could not bring the database's tables up to date: {error}") from error
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def migrate() -> None:
    from django.core.management import call_command
    from django.db import connection

    from engram_site.core import versions

    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    versions.mark(connection.connection)


def require_pgvector() -> None:
    from django.db import DatabaseError, connection

    try:
        with connection.cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError as error:
        raise CoreError(
            "The database lacks pgvector. Install it on the server, then run `CREATE EXTENSION vector;` "
            "in that database as a superuser."
        ) from error


def _check_broker() -> None:
    from engram_site.celery import app

    try:
        with app.connection_for_write(connect_timeout=5) as broker:
            broker.ensure_connection(max_retries=0)
    except Exception as error:  # Each transport raises its own, and an unknown scheme a KeyError.
        raise CoreError(
            f"Cannot reach the task broker: {error}\nCorrect CELERY_BROKER_URL, or unset it to queue in the database."
        ) from error


def _fetch_model(home: Home) -> None:
    """Fetch the model that the index was built with, whatever today's environment names."""
    from memories.embedding.files import ModelUnavailable, fetch_model
    from memories.index.versions import active_model, first_model

    model = active_model()
    if home.setting("ENGRAM_EMBEDDING_MODEL") and model != first_model():
        print(f"The memories are indexed with {model}, which stays in use until `engram reindex`.", file=sys.stderr)
    try:
        fetch_model(model, home.models)
    except ModelUnavailable as error:
        raise CoreError(str(error)) from error


def _owner_name() -> str:
    from accounts.errors import Invalid
    from accounts.users import check_name

    try:
        return "admin" if os.geteuid() == 0 else check_name(getpass.getuser())
    except (KeyError, OSError, Invalid):  # A container may run under an id with no name.
        return "admin"
