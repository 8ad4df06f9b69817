from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, limit_option, placed, project_option
from engram_site.cli.display import Json
from engram_site.cli.inputs import Duration, words_or_input
from engram_site.cli.sharing import memories_option
from engram_site.connect.text import block

_COLUMNS = ("id", "name", "status", "agent", "project", "expires_at")


def show_task(shown: Json) -> Iterator[str]:
    yield from display.fields(shown, _COLUMNS)
    if shown.get("result"):
        yield "Result:"
        yield block(shown["result"], display.MARGIN)
    if "token" in shown:
        yield display.secret(shown)


@click.group(cls=ListsByDefault)
def task() -> None:
    """Delegate work to a sub-agent that reads only what you name."""


@task.command()
@click.argument("name")
@memories_option
@project_option
@click.option("--expires", "--ttl", "ttl_seconds", type=Duration(), help="Such as 30m.")
@answers(show_task)
def create(engram: Engram, name: str, project: str | None, **lent: Any) -> Json:
    """Make the task, its sub-agent and a token for it."""
    return placed(engram, project, writing=True).delegate_task(name, **lent)


@task.command("list")
@limit_option
@answers(display.as_table(*_COLUMNS, empty="No tasks."))
def list_tasks(engram: Engram, limit: int | None) -> Iterator[Json]:
    """The tasks that you set, or were set."""
    return engram.tasks(limit=limit)


@task.command()
@click.argument("id")
@answers(show_task)
def show(engram: Engram, id: str) -> Json:
    """A task and its result."""
    return engram.task(id)


@task.command()
@click.argument("id")
@click.argument("words", nargs=-1)
@click.option("--suggest", multiple=True, help="A note that the task's creator may want to keep. May be repeated.")
@answers(show_task)
def result(engram: Engram, id: str, words: tuple[str, ...], suggest: tuple[str, ...]) -> Json:
    """As the sub-agent, return the result, given as words or on standard input."""
    return engram.return_result(id, words_or_input(words, "result"), suggest=suggest)


@task.command()
@click.argument("id")
@answers(show_task)
def close(engram: Engram, id: str) -> Json:
    """End a task and all of its sub-agent's access."""
    return engram.close_task(id)
