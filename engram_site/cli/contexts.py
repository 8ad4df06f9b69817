from collections.abc import Iterator

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, confirm, limit_option, placed, project_option, yes_option
from engram_site.cli.display import Json
from engram_site.connect.places import named_project

_COLUMNS = ("name", "project", "owner", "created_at", "closed_at", "id")


def show_context(shown: Json) -> Iterator[str]:
    return display.fields(shown, _COLUMNS)


def _find(engram: Engram, name: str, project: str | None) -> str:
    """A name with a slash, as branches have, cannot stand in a route's path."""
    if "/" not in name:
        return name
    within = project and named_project(engram, project)
    ids = [found["id"] for found in engram.contexts(project=within) if found["name"] == name]
    if len(ids) != 1:
        raise click.ClickException("Several contexts have this name. Use its id." if ids else "No such context.")
    return ids[0]


@click.group(cls=ListsByDefault)
def context() -> None:
    """Start, close and erase conversations, sessions and tasks."""


@context.command("list")
@project_option
@limit_option
@answers(display.as_table(*_COLUMNS, empty="No contexts."))
def list_contexts(engram: Engram, project: str | None, limit: int | None) -> Iterator[Json]:
    """The contexts that you may work in, in every project unless you name one."""
    return engram.contexts(project=project and named_project(engram, project), limit=limit)


@context.command()
@click.argument("name")
@project_option
@answers(show_context)
def create(engram: Engram, name: str, project: str | None) -> Json:
    """Start a context. Writing to a new name does so too."""
    return placed(engram, project, writing=True).create_context(name)


@context.command()
@click.argument("name")
@project_option
@answers(show_context)
def close(engram: Engram, name: str, project: str | None) -> Json:
    """Close a context: it refuses writes, and what is pinned to it ends."""
    return placed(engram, project).close_context(_find(engram, name, project))


@context.command()
@click.argument("name")
@project_option
@yes_option
@answers(display.erased)
def delete(engram: Engram, name: str, project: str | None, yes: bool) -> Json:
    """Erase a context with all that you kept in it."""
    confirm(f"Erase the context {name} and your memories in it, for good?", yes)
    return placed(engram, project).delete_context(_find(engram, name, project))
