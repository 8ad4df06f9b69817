"""`engram login` and `engram logout`."""

import json
import os
import sys

import click
from engram_client.encoding import is_loopback

from engram_site.cli.client import can_ask, json_option, say, talking_to
from engram_site.cli.inputs import read_text
from engram_site.cli.setup import setup
from engram_site.connect.coding_tools import coding_tools
from engram_site.connect.credentials import Saved, checked_url, connection_to, login_file, save
from engram_site.connect.text import one_line


@click.command()
@click.argument("url")
@json_option
def login(url: str, as_json: bool) -> None:
    """Point the client commands at a team's server.

    The token is asked for, or taken from ENGRAM_TOKEN or standard input. It is checked, then saved under ENGRAM_HOME.
    """
    url = _with_scheme(url.strip())
    if url.startswith("http:") and not is_loopback(url):
        click.echo("Warning: over http:// your token and memories cross the network unencrypted.", err=True)
    saved = Saved(url, _read_token(url))
    with talking_to(connection_to(saved, "Make a new one in its Explorer.")) as engram:
        me = engram.whoami()
    save(login_file(), saved)
    if as_json:
        click.echo(json.dumps({**me, "url": url}))
        return
    say(one_line(f"Signed in to {url} as {me['name']} ({me['organization']})."))
    has_tools = any(tool.folder.exists() for tool in coding_tools().values())
    if os.environ.get("ENGRAM_URL"):
        say("ENGRAM_URL is set, and wins until you unset it.")
    elif has_tools and can_ask() and click.confirm("Connect your coding tools to it now?", default=True):
        click.get_current_context().invoke(setup)
    else:
        say("`engram setup` connects your coding tools to it.")


def _with_scheme(url: str) -> str:
    if "://" in url:
        return checked_url(url)
    return checked_url(f"http://{url}" if is_loopback(checked_url(f"http://{url}")) else f"https://{url}")


def _read_token(url: str) -> str:
    if token := os.environ.get("ENGRAM_TOKEN", "").strip():
        return token
    if can_ask():
        return str(click.prompt(f"Your token (make one in the Explorer at {url})", hide_input=True)).strip()
    if not (token := read_text(sys.stdin.buffer).strip()):
        raise click.ClickException("No token. Pipe it in, or set ENGRAM_TOKEN.")
    return token


@click.command()
@json_option
def logout(as_json: bool) -> None:
    """Forget the saved login, so that the client commands use the local core again."""
    was_there = login_file().exists()
    login_file().unlink(missing_ok=True)
    message = "The saved token is forgotten; it works until it is revoked." if was_there else "You were not logged in."
    click.echo(json.dumps({"logged_out": was_there}) if as_json else message)
