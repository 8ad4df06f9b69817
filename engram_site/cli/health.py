import time
from collections.abc import Iterator

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers
from engram_site.cli.display import Json

_PATIENCE_SECONDS = 120
_SHARES = ("coverage", "connected", "in_use")


def show_health(reply: Json) -> Iterator[str]:
    if not reply["checkups"][0]["finished_at"]:
        yield "The checkup is still running. Its findings will be in `engram inbox`."
        return
    vitals = reply["checkups"][0]["vitals"]
    shown = vitals | {name: f"{vitals[name]:.0%}" for name in _SHARES}
    yield from display.fields(shown, ("memories", "dormant", "topics", "depth", *_SHARES))
    yield ""
    if reply["nominations"]:
        yield from display.table(reply["nominations"], ("recap", "title", "waiting"))
        yield "Nothing was changed. Decide with `engram inbox`."
    else:
        yield "Nothing needs your attention."


@click.command()
@answers(show_health)
def checkup(engram: Engram) -> Json:
    """Look for duplicates, hidden conflicts and gaps. It only nominates."""
    engram.request("POST", "checkups")
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (health := engram.request("GET", "health"))["checkups"][0]["finished_at"] and time.monotonic() < deadline:
        time.sleep(0.25)
    return health
