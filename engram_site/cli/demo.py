import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from engram_site.cli.client import json_option, say
from engram_site.cli.operator import as_operator
from engram_site.core.home import Home


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Load a small invented team into an organization of its own, and show what to try."""
    with as_operator() as home:
        from actions.demo import load_demo

        loaded = load_demo().model_dump(mode="json")
    for member in loaded["members"]:
        path = member.pop("sign_in_path")
        member["sign_in_url"] = path and home.url + path
    if as_json:
        click.echo(json.dumps({**loaded, "url": home.url}))
    else:
        say(_tour(loaded, home))


def _tour(loaded: dict[str, Any], home: Home) -> Iterator[str]:
    yield f"Loaded the organization '{loaded['organization']}'. Its people and all that they remember are invented."
    yield "\nSee it as each of them in a browser (each link works once):"
    yield from (f"  {m['name']:<6}{m['sign_in_url']}" for m in loaded["members"] if m["sign_in_url"])
    yield "\nOr paste this into a shell, to run commands as each of them:"
    program = "engram" if shutil.which("engram") else shlex.quote(str(Path(sys.argv[0]).absolute()))
    for member in loaded["members"]:
        environment = f"ENGRAM_URL={shlex.quote(home.launch().local_url)} ENGRAM_TOKEN={member['token']}"
        yield f'  {member["name"]}() {{ {environment} {program} "$@"; }}'
    for explanation, command in (
        ("Ana shares her project with Bo:", 'bo recall "How do we deploy the shop?"'),
        ("but her scratch in it is held back:", "ana share --project shop --preview"),
        ("Cy has one memory of hers, and a hand-off for ten minutes:", "cy memories"),
        ("Her agent has the project only while it works there:", 'scout recall -p shop "When do we deploy?"'),
        ("She sees who read what:", "ana reads"),
        ("and when she revokes, Bo's first question finds nothing:", f"ana revoke {loaded['project_grant']}"),
    ):
        yield f"\n{explanation}\n  {command}"
    yield "\nRunning `engram demo` again restores the grants and prints new links."
