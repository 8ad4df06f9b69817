"""`engram setup`: connecting coding tools, each with a narrow token of its own."""

import json
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout, suppress
from typing import Any

import click
from engram_client import EngramError, Unauthenticated

from engram_site.cli.client import can_ask, confirm, json_option, say, talking_to, yes_option
from engram_site.cli.inputs import choice, listed
from engram_site.cli.registration import match_remote, offer_project
from engram_site.connect.coding_tools import NAMES, CodingTool, coding_tools
from engram_site.connect.config_files import Edit
from engram_site.connect.credentials import Saved, connection_to, current_connection, load, save, tool_file
from engram_site.connect.launching import start_core_if_needed
from engram_site.connect.text import one_line

BASIC_ABILITIES = ("recall", "write")
FURTHER_ABILITIES = {"share": "share your memories with others", "accept": "accept suggestions for you"}


@click.command()
@click.argument("names", nargs=-1, type=choice(*NAMES))
@click.option("--can", "further", multiple=True, callback=listed, help="Abilities beyond recall and write.")
@click.option("--undo", is_flag=True, help="Take Engram out of their settings, and revoke their tokens.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@yes_option
@json_option
def setup(names: tuple[str, ...], further: list[str], undo: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Connect coding tools. Default: each of them that is installed."""
    tools = _chosen(names, undo)
    edits = [edit for tool in tools for edit in (tool.disconnecting() if undo else tool.connecting())]
    edits = [edit for edit in edits if edit.is_needed()]
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        _show_plan(tools, edits, undo)
        if not dry_run:
            # With nobody to ask, naming the tools is consent enough.
            confirm("Make these changes?", yes or (bool(names) and not can_ask()))
            _disconnect(tools, edits) if undo else _connect(tools, edits, further, yes)
    if as_json:
        changes = [{"file": str(edit.file), "change": edit.description} for edit in edits]
        click.echo(json.dumps({"tools": [tool.name for tool in tools], "changes": changes, "applied": not dry_run}))


def _chosen(names: Sequence[str], undo: bool) -> list[CodingTool]:
    known = coding_tools()
    found = [name for name, tool in known.items() if (tool_file(name) if undo else tool.folder).exists()]
    if not (names or found):
        raise click.ClickException(
            f"No {'connected' if undo else 'installed'} tool found. Name one: {', '.join(NAMES)}."
        )
    return [known[name] for name in dict.fromkeys(names or found)]


def _show_plan(tools: Sequence[CodingTool], edits: Sequence[Edit], undo: bool) -> None:
    for edit in edits:
        say([one_line(f"In {edit.file}:"), one_line(f"    {edit.description}")])
    for tool in tools:
        action = "revoke and delete the token of" if undo else "save a new token for"
        say([one_line(f"In {tool_file(tool.name)}:"), f"    {action} {tool.name}"])


def _connect(tools: Sequence[CodingTool], edits: Sequence[Edit], further: Sequence[str], yes: bool) -> None:
    start_core_if_needed()
    connection = current_connection()
    with talking_to(connection) as engram:
        if can_ask() and not (further or yes):
            held = engram.whoami()["abilities"]
            offered = {name: what for name, what in FURTHER_ABILITIES.items() if name in held}
            further = [name for name, what in offered.items() if click.confirm(f"May they also {what}?")]
        abilities: Any = list(dict.fromkeys([*BASIC_ABILITIES, *further]))
        for tool in tools:
            made = engram.create_token(tool.name, abilities=abilities)
            _end_token(tool)
            save(tool_file(tool.name), Saved("" if connection.local else connection.url, made["token"], made["id"]))
        for edit in edits:
            edit.apply()
        say(f"Connected {', '.join(tool.name for tool in tools)} to {connection.url}, with {', '.join(abilities)}.")
        offer_project(engram, yes=yes)
        match_remote(engram)
    say("Restart each tool to load it. `engram setup --undo` takes it out again.")


def _disconnect(tools: Sequence[CodingTool], edits: Sequence[Edit]) -> None:
    for edit in edits:
        edit.apply()
    for tool in tools:
        _end_token(tool)
    say(f"Disconnected {', '.join(tool.name for tool in tools)}. The memories stay.")


def _end_token(tool: CodingTool) -> None:
    """A token can always revoke itself, on whichever server it is from."""
    if not (saved := load(tool_file(tool.name))):
        return
    try:
        with suppress(Unauthenticated), connection_to(saved, "").client(timeout=10, retries=0) as engram:
            engram.revoke_token(saved.token_id)
    except EngramError:
        say(f"The old token of {tool.name} could not be revoked. Later, run `engram tokens revoke {saved.token_id}`.")
    tool_file(tool.name).unlink()
