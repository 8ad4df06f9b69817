"""`engram repo`: connecting a repository, so that every coding session in it reads the team's notes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from engram_client import Engram
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, confirm, yes_option
from engram_site.cli.display import Json
from engram_site.cli.notes import RULE_PATH, read_rule_files, show_imported
from engram_site.cli.registration import remote_of
from engram_site.connect.credentials import current_connection
from engram_site.connect.places import current_folder
from engram_site.connect.repositories import repository_around
from engram_site.connect.text import one_line


def show_connected(reply: Json) -> Iterator[str]:
    repository = reply["repository"]
    page = f"{current_connection().url}/notes?scope={repository['id']}"
    yield one_line(f"Connected {repository['name']}.")
    yield from show_imported(reply["imported"])
    if repository["approved"]:
        yield f"Review its notes at {page}"
    else:
        yield f"This token lacks `approve`, so nobody reads its notes yet. Approve the connection at {page}"
    yield "Each member runs `engram setup` in their clone, and their coding sessions read them."


@click.group(cls=ListsByDefault)
def repo() -> None:
    """Connect repositories, whose notes every coding session in them reads."""


@repo.command()
@click.argument("remote", required=False)
@click.option("--notes", "paths", multiple=True, type=RULE_PATH, help="A rules file or folder. May be repeated.")
@click.option("--provider")
@click.option("--remote-id", help="The provider's own id for the repository.")
@answers(show_connected)
def connect(engram: Engram, remote: str | None, paths: tuple[Path, ...], **identity: str | None) -> Json:
    """As an admin, connect the repository at REMOTE. Default: this repository's origin."""
    here = repository_around(current_folder())
    if not (remote := remote or (here and remote_of(here.main))):
        raise click.ClickException("There is no git remote called origin here. Give the remote's URL.")
    return engram.request("POST", "repositories", remote=remote, files=read_rule_files(paths), **identity)


@repo.command("list")
@answers(display.as_table("id", "name", "approved", "notes", empty="No repository is connected."))
def list_repositories(engram: Engram) -> Iterator[Json]:
    """The connected repositories."""
    return engram.paginate("scopes", kind="repository")


@repo.command()
@click.argument("id")
@click.option("--approve/--suspend", "approved", default=None, help="Whether members read its notes.")
@click.option("--remote", help="A change of identity withholds its notes until a new review.")
@click.option("--provider")
@click.option("--remote-id")
@answers(lambda reply: display.fields(reply, ("id", "name", "approved")))
def change(engram: Engram, id: str, **changes: Any) -> Json:
    """Approve or suspend a connection, or change its identity."""
    return engram.request("PATCH", f"repositories/{segment(id)}", **changes)


@repo.command()
@click.argument("id")
@yes_option
@answers(lambda reply: "Removed, with its notes.")
def remove(engram: Engram, id: str, yes: bool) -> Json:
    """Remove a repository and its notes, for good."""
    known = engram.request("GET", f"scopes/{segment(id)}")
    confirm(f"Remove the {known['kind']} {known['name']} with all its notes?", yes)
    return engram.request("DELETE", f"scopes/{known['id']}", name=known["name"])
