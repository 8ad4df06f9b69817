"""One real core for the tests of its clients. Each test gets an organization of its own in it.

A folder's conftest takes these fixtures with `from tests.team import *`. They shadow the in-process cast.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.conf import settings
from engram_client import Engram

from engram_site.cli.main import main
from memories.embedding.files import DEFAULT_MODEL, fetch_model
from tests.engram_site.core.installation import Installation

__all__ = ["admin", "ana", "bo", "core", "elsewhere", "repository", "team"]

# `engram user add` would start Django again for every person.
_OPERATOR = """
import json, secrets, sys
from engram_site.cli.operator import as_operator
with as_operator():
    from django.db import connection
    from actions import operator
    for _ in sys.stdin:
        organization = secrets.token_hex(6)
        tokens = {name: operator.add_person(name, organization, name == "root").token for name in ("ana", "bo", "root")}
        print(json.dumps({**tokens, "root": operator.add_token("root", organization, approve=True)}), flush=True)
        connection.close()  # A test may restart the core.
"""
_CORE = pytest.StashKey()


class Member:
    """One token, used through the `engram` command in this process and through the client."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.environment = {"ENGRAM_URL": url, "ENGRAM_TOKEN": token}
        self.api = Engram(url, token)

    def attempt(self, *arguments, typed=None, **environment):
        environment = {**self.environment, **environment}
        # With `color`, click leaves escape sequences alone, as it does on a terminal.
        return CliRunner().invoke(main, map(str, arguments), typed, environment, catch_exceptions=False, color=True)

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.exit_code == 0, done.output
        return done.stdout

    def ask(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))

    def refusal(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.exit_code in (1, 2), done.output
        return done.stderr

    def texts(self, **filters):
        return {memory["text"] for memory in self.api.memories(**filters)}

    def holding(self, token):
        return Member(self.url, token)


@pytest.fixture(scope="session")
def core(pytestconfig):
    # Each conftest that imports this makes a fixture of its own, and they must all find the same core.
    if _CORE not in pytestconfig.stash:
        ending = ExitStack()
        pytestconfig.add_cleanup(ending.close)
        pytestconfig.stash[_CORE] = _start(ending)
    return pytestconfig.stash[_CORE]


def _start(ending):
    folder = Path(ending.enter_context(tempfile.TemporaryDirectory(prefix="engram-")))
    model = fetch_model(DEFAULT_MODEL, settings.ENGRAM_MODELS_DIR)
    installation = Installation(folder / "home", cwd=folder, ENGRAM_EMBEDDING_MODEL=model, HOME=folder)
    ending.callback(installation.attempt, "stop")
    installation.start()
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    command = [sys.executable, "-c", _OPERATOR]
    installation.operator = ending.enter_context(subprocess.Popen(command, env=installation.environment, **pipes))
    return installation


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Every test starts outside any repository, as a user who has no settings and no tools."""
    for name in ("URL", "TOKEN", "PROJECT", "CONTEXT"):
        monkeypatch.delenv(f"ENGRAM_{name}", raising=False)
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("ENGRAM_HOME", str(tmp_path / "user" / ".engram"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def team(core):
    core.operator.stdin.write(b"\n")
    core.operator.stdin.flush()
    return json.loads(core.operator.stdout.readline())


@pytest.fixture
def ana(core, team):
    """Ana owns the project `shop`."""
    member = Member(core.home.url, team["ana"])
    member.api.create_project("shop")
    return member


@pytest.fixture
def bo(core, team):
    return Member(core.home.url, team["bo"])


@pytest.fixture
def admin(core, team):
    return Member(core.home.url, team["root"])


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The current folder is a git repository called `orchard`, which has no project."""
    folder = tmp_path / "orchard"
    git("init", folder)
    git("-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "Start")
    monkeypatch.chdir(folder)
    return folder


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)
