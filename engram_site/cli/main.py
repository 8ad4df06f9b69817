"""The `engram` command. A command's module is imported only when it runs, so that client commands start fast."""

import pkgutil
from typing import Any

import click

from engram_site.core.errors import CoreError

COMMANDS = {
    "serve": "engram_site.cli.serve:serve",
    "status": "engram_site.cli.status:status",
    "stop": "engram_site.cli.stop:stop",
    "doctor": "engram_site.cli.doctor:doctor",
    "user": "engram_site.cli.accounts:user",
    "token": "engram_site.cli.accounts:token",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CoreError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="engram")
def main() -> None:
    """Engram: shared memory for people and their AI agents."""
