from pathlib import Path

import click

from engram_site.cli.client import project_option
from engram_site.connect.bridge import Bridge
from engram_site.connect.credentials import tool_connection
from engram_site.connect.launching import start_core_if_needed
from engram_site.connect.places import current_folder
from engram_site.connect.relay import Relay


@click.command()
@click.option("--tool", help="Use the token that `engram setup` gave this tool.")
@click.option("--folder", help="Work in this folder's project. Default: the current folder.")
@project_option
@click.option(
    "--patience",
    type=click.FloatRange(0.1, 86_400),
    default=30,
    show_default=True,
    help="Seconds to wait for a core that has gone, before exiting.",
)
def mcp(tool: str | None, folder: str | None, project: str | None, patience: float) -> None:
    """Serve MCP on standard input and output, starting the local core if needed."""
    # With no workspace open, an editor leaves its variable unfilled.
    there = Path(folder).expanduser().resolve() if folder and "${" not in folder else current_folder()
    start_core_if_needed(tool)
    tool_connection(tool)  # With no token, fail now and not on every call.
    Bridge(Relay(tool, there, project, patience)).run()
