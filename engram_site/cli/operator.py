"""What the operator's commands share: they work on the database itself, from the server's shell."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from engram_site.core import preparation
from engram_site.core.home import Home


@contextmanager
def as_operator() -> Iterator[Home]:
    """Set Django up on the core's database, and show a refusal as a message."""
    home = Home.current()
    preparation.load_project(home)
    from django.db import connection

    from accounts.errors import Refusal

    preparation.check_database(home)
    try:
        yield home
    except Refusal as refusal:
        raise click.ClickException(str(refusal)) from refusal
    finally:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
