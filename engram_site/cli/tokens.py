from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers
from engram_site.cli.display import Json
from engram_site.cli.inputs import ABILITIES, Moment, listed
from engram_site.connect.places import named_project

_COLUMNS = ("id", "user", "label", "abilities", "service", "project", "context", "expires_at", "last_used_at")


@click.group(cls=ListsByDefault)
def tokens() -> None:
    """List, create and revoke your own tokens and your agents'."""


@tokens.command("list")
@answers(display.as_table(*_COLUMNS, empty="No tokens."))
def list_tokens(engram: Engram) -> Iterator[Json]:
    """Your tokens and your agents', without their secrets."""
    return engram.tokens()


@tokens.command()
@click.argument("label")
@click.option("--can", "abilities", multiple=True, callback=listed, help=f"Some of {','.join(ABILITIES)}.")
@click.option("--project", "-p", help="Confine it to this project.")
@click.option("--context", "-c", help="Confine it to this context.")
@click.option("--include-home", is_flag=True, help="Let a confined token reach your home too.")
@click.option("--expires", "expires_at", type=Moment(), help="Such as 12h, 30d or 2031-05-24. Default: never.")
@click.option("--agent", help="Issue it for this agent of yours.")
@click.option("--service", is_flag=True, default=None, help="For a backend that names an end user in each request.")
@answers(lambda made: [*display.fields(made, _COLUMNS), display.secret(made)])
def create(engram: Engram, label: str, abilities: Any, project: str | None, **reach: Any) -> Json:
    """Issue a token that reaches no further than the one in use."""
    within = project and named_project(engram, project)
    return engram.create_token(label, abilities=abilities or None, project=within, **reach)


@tokens.command()
@click.argument("id")
@answers(lambda reply: "The token no longer works.")
def revoke(engram: Engram, id: str) -> Json:
    """End a token."""
    engram.revoke_token(id)
    return {"id": id}
