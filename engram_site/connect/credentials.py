"""Which server the client commands talk to, and as whom."""

import json
import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from engram_client import Engram, EngramError, Forbidden, Invalid, Unauthenticated, Unreachable
from engram_client.direct import Direct
from engram_client.encoding import is_loopback, server_url
from engram_client.messages import Request, Response, Transport

from engram_site.core.errors import CoreError
from engram_site.core.home import Home, read_if_present, write_private


class Saved(NamedTuple):
    # Empty for the local core, whose port may change.
    url: str
    token: str
    token_id: str = ""


class Connection(NamedTuple):
    url: str
    token: str
    # Whether this is the core that `engram serve` starts here.
    local: bool
    # What to do when the token is refused.
    renewal: str

    def client(self, *, uploads: bool = False, timeout: float = 120, retries: int = 2) -> Engram:
        transport = None if uploads else self._transport()
        return Engram(self.url, self.token, transport=transport, timeout=timeout, retries=retries)

    def send(self, request: Request) -> Response:
        """For what lies outside the API."""
        with closing(self._transport()) as transport:
            return transport.send(request)

    def _transport(self) -> Transport:
        if is_loopback(self.url):
            return Direct()
        # Slow to import, but it knows proxies and brings its own certificates.
        from engram_client.pooled import Pooled

        return Pooled(self.url)

    def explain(self, error: EngramError) -> str:
        """The error, with what to do about it from a shell."""
        if isinstance(error, Unreachable):
            if self.local and error.never_sent:
                return "Engram is not running. Start it with `engram serve`."
            advice = "`engram doctor` checks it." if self.local else "Check the URL and your network."
            return f"No answer from Engram at {self.url} ({error}). {advice}"
        if isinstance(error, Unauthenticated):
            return f"{self.url} refused the token. {error} {self.renewal}"
        if isinstance(error, Forbidden) and error.code == "missing_ability" and "approve" in error.detail:
            return f"{error} Get one that has it in the Explorer, or with `engram token add NAME --approve`."
        return str(error)


def login_file() -> Path:
    return Home.current().path / "credentials" / "login.json"


def tool_file(tool: str) -> Path:
    return Home.current().path / "credentials" / f"{tool}.json"


def load(file: Path) -> Saved | None:
    text = read_if_present(file)
    try:
        return Saved(**json.loads(text)) if text else None
    except (ValueError, TypeError):
        raise CoreError(f"{file} is damaged. Delete it, and run `engram login` or `engram setup` again.") from None


def save(file: Path, saved: Saved) -> None:
    for folder in (file.parent.parent, file.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(file, json.dumps(saved._asdict()))


def checked_url(url: str) -> str:
    try:
        return server_url(url)
    except Invalid as error:
        raise CoreError(str(error)) from None


def current_server() -> str:
    """The URL that commands use, or "" for the local core."""
    if not (named := os.environ.get("ENGRAM_URL", "").strip()):
        login = load(login_file())
        return login.url if login else ""
    home, url = Home.current(), checked_url(named)
    return "" if home.run.exists() and url in (home.launch().local_url, home.url) else url


def current_connection() -> Connection:
    """ENGRAM_URL and ENGRAM_TOKEN, else the last login, else the local core and its owner's saved token."""
    url = current_server()
    if token := os.environ.get("ENGRAM_TOKEN", "").strip():
        return connection_to(Saved(url, token), "Check ENGRAM_TOKEN.")
    # A saved token goes only to the server that it was saved for.
    login = load(login_file())
    if login and login.url == url:
        return connection_to(login, f"Run `engram login {url}` again.")
    if url:
        raise CoreError(f"No token for {url}. Set ENGRAM_TOKEN, or run `engram login {url}`.")
    if not (token := read_if_present(Home.current().owner_token_file)):
        raise CoreError("Engram has not been started here. Run `engram serve`, or `engram login URL` to join a team.")
    return connection_to(Saved("", token), "`engram serve` saves a new one.")


def tool_connection(tool: str | None) -> Connection:
    """A tool has only the token that setup gave it, whatever wider one its environment holds."""
    if tool is None:
        return current_connection()
    if not (saved := load(tool_file(tool))):
        raise CoreError(f"{tool} has no token. Run `engram setup {tool}`.")
    return connection_to(saved, f"Run `engram setup {tool}` again.")


def connection_to(saved: Saved, renewal: str) -> Connection:
    return Connection(saved.url or Home.current().launch().local_url, saved.token, not saved.url, renewal)
