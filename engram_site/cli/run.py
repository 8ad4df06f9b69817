"""The parts of a team's server, each a process of its own, for a container or a service manager to keep alive."""

import gc
import logging
import os
import tempfile
from pathlib import Path

import click

from engram_site.cli.operator import as_operator
from engram_site.core import parts, preparation
from engram_site.core.errors import CoreError
from engram_site.core.home import DEFAULT_HOST, DEFAULT_PORT, Home
from engram_site.core.listener import listen

logger = logging.getLogger("engram.run")

_SECONDS_TO_FINISH_REQUESTS = 20


@click.group()
def run() -> None:
    """Run one part of a team's server, on the database that DATABASE_URL names."""
    from engram_site.core.lifecycle import CHILD_DEFAULTS

    os.environ.update({"ENGRAM_LOG_FORMAT": "json", **CHILD_DEFAULTS, **os.environ})


@run.command()
def prepare() -> None:
    """Migrate the database and fill ENGRAM_HOME. Run it before the other parts, and again after each upgrade."""
    home = _home()
    home.create()
    with as_operator():
        preparation.prepare(home)
    click.echo("The database and the home are ready. `engram user link NAME` prints a sign-in link.")


@run.command()
@click.option("--port", type=click.IntRange(1, 65535), envvar="ENGRAM_PORT", default=DEFAULT_PORT, show_default=True)
@click.option("--host", envvar="ENGRAM_HOST", default=DEFAULT_HOST, show_default=True, help="The address to listen on.")
def web(port: int, host: str) -> None:
    """Serve the API, MCP and the pages. Run any number."""
    _require_prepared()
    parts.load_web()
    gc.freeze()
    with listen(host, port) as listener:
        parts.serve(listener, lambda: logger.info("Serving on %s:%d", host, port), patience=_SECONDS_TO_FINISH_REQUESTS)


@run.command()
def worker() -> None:
    """Run background tasks. Run any number."""
    _require_prepared()
    parts.load_worker()
    gc.freeze()
    parts.work(lambda: logger.info("Working"))


@run.command()
def beat() -> None:
    """Schedule the periodic tasks. Run one: a second only makes them run twice as often."""
    _require_prepared()
    logger.info("Scheduling")
    with tempfile.TemporaryDirectory() as folder:
        parts.beat(Path(folder) / "schedule", lambda: None)


def _home() -> Home:
    home = Home.current()
    if home.embeds_database:
        raise CoreError("`engram run` needs DATABASE_URL. For the embedded database, use `engram serve`.")
    return home


def _require_prepared() -> None:
    home = _home()
    # A process with a home of its own would sign with another key, and keep files where no other finds them.
    if not home.is_created:
        raise CoreError(
            f"{home.path} has not been prepared. Every part needs the same ENGRAM_HOME as `engram run prepare`, "
            "on storage that they all share."
        )
    preparation.load_project(home)
    preparation.check_database(home)
    from django.db import connection

    from engram_site.core import versions

    connection.ensure_connection()
    made, known = versions.of_database(connection.connection), versions.known_migrations()
    connection.close()
    if made:
        versions.refuse_newer(made, known, "The database", "Every part must be of the version that prepared it.")
    if not made or versions.is_behind(made, known):
        raise CoreError("The database is not ready for this version. Run `engram run prepare` first.")
