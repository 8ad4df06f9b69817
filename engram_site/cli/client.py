"""What the commands that call the API share."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import click
from engram_client import Engram, EngramError, NotFound

from engram_site.connect.credentials import Connection, current_connection
from engram_site.connect.places import current_folder, named_project, working_project
from engram_site.connect.text import block, one_line
from engram_site.core.errors import CoreError

Command = Callable[..., Any]
Show = Callable[[Any], Iterable[str] | str]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
limit_option = click.option("--limit", "-n", type=click.IntRange(1), help="Show at most this many.")
project_option = click.option(
    "--project", "-p", envvar="ENGRAM_PROJECT", help="A name, owner/name, id or path, or home. Default: this folder's."
)
context_option = click.option("--context", "-c", envvar="ENGRAM_CONTEXT", help="A context's id, or your name for it.")


def place_options(command: Command) -> Command:
    return project_option(context_option(command))


def answers(show: Show, *, uploads: bool = False) -> Callable[[Command], Command]:
    """Give a command a client as its first argument, and print what it returns: as JSON, or as the lines of `show`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(as_json: bool, **options: Any) -> None:
            with talking_to(current_connection(), uploads=uploads) as engram:
                reply = command(engram, **options)
                reply = {"results": list(reply)} if isinstance(reply, Iterator) else reply
            if as_json:
                click.echo(json.dumps(reply))
            else:
                say(show(reply))

        return json_option(run)

    return decorate


@contextmanager
def talking_to(connection: Connection, *, uploads: bool = False) -> Iterator[Engram]:
    try:
        with connection.client(uploads=uploads) as engram:
            yield engram
    except EngramError as error:
        raise click.ClickException(one_line(_in_shell_terms(error) or connection.explain(error))) from error
    except CoreError as error:
        raise click.ClickException(one_line(error)) from error


def _in_shell_terms(error: EngramError) -> str:
    if isinstance(error, NotFound) and error.detail.startswith("No such project. Projects are never"):
        return "No such project. `engram project list` shows yours, and `engram project create NAME` makes one."
    return ""


def say(lines: Iterable[str] | str) -> None:
    """The one way out to the terminal: whatever a line holds, it cannot move the cursor or change a colour."""
    text = block(lines if isinstance(lines, str) else "\n".join(lines))
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def placed(engram: Engram, project: str | None, context: str | None = None, *, writing: bool = False) -> Engram:
    """A client that works where the options say, else in the current folder's project."""
    project, context = (project or "").strip(), (context or "").strip()
    if project:
        return engram.using(project=named_project(engram, project), context=context or None)
    here = working_project(engram, current_folder(), context, writing=writing)
    return engram.using(project=here, context=context or None)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, yes: bool) -> None:
    if not yes and not can_ask():
        raise click.ClickException(f"{one_line(question)} Pass --yes to go ahead.")
    if not yes:
        click.confirm(one_line(question), abort=True)


class ListsByDefault(click.Group):
    """`engram things` means `engram things list`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["list", *args] if bare else args)
