"""Which server the client commands talk to, and as whom."""

import os
from dataclasses import dataclass

import click

from engram_site.core.home import Home, read_if_present


@dataclass(frozen=True)
class Connection:
    url: str
    token: str


def current_connection() -> Connection:
    """ENGRAM_URL and ENGRAM_TOKEN, else the local core and its owner's saved token."""
    home = Home.current()
    local_url = home.launch().local_url
    url = os.environ.get("ENGRAM_URL", "").strip().rstrip("/") or local_url
    if token := os.environ.get("ENGRAM_TOKEN", "").strip():
        return Connection(url, token)
    # The owner's token goes to the local core alone.
    if url not in (local_url, home.url):
        raise click.ClickException(f"Set ENGRAM_TOKEN to your token for {url}.")
    if not (token := read_if_present(home.owner_token_file)):
        raise click.ClickException("No token. Run `engram serve` first, or set ENGRAM_URL and ENGRAM_TOKEN.")
    return Connection(url, token)
