from collections.abc import Iterator
from datetime import datetime

import click
from engram_client import Engram
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import answers, limit_option
from engram_site.cli.display import Json
from engram_site.cli.inputs import Moment, choice, words_or_input
from engram_site.connect.text import block


def show_correction(reply: Json) -> Iterator[str]:
    if "memories" not in reply:
        yield "The correction is saved, and replaces the memory once it is searchable."
        return
    yield from display.memories(reply["memories"])
    yield from display.outcome(reply)
    if reply["affected"]:
        yield f"No longer readable by {display.cell('names', reply['affected'])}. Share it again if they need it."


def show_history(reply: Json) -> Iterator[str]:
    if "versions" not in reply:
        yield from show_timeline(reply)
        return
    for version in reply["versions"]:
        held = f"held {display.when(version['held_from'])} to {display.when(version['held_until']) or 'now'}"
        yield from display.memory(version, held)
    changes = [change | {"importance": round(change["importance"], 3)} for change in reply["results"]]
    yield from display.table(changes, ("at", "event", "status", "importance", "activation"))


def show_timeline(reply: Json) -> Iterator[str]:
    for revision in reply["results"]:
        yield f"{display.when(revision['at'])}  {revision['event']}  {revision['memory']['id']}"
        yield block(revision["memory"]["text"], display.MARGIN)
        if revision["successor"]:
            yield block(f"Now: {revision['successor']['text']}", display.MARGIN)
    if not reply["results"]:
        yield "You have not corrected or retired anything."


@click.command()
@click.argument("id", required=False)
@limit_option
@answers(show_history)
def history(engram: Engram, id: str | None, limit: int | None) -> Json | Iterator[Json]:
    """A memory's versions and changes. With no id, each time that you changed a belief."""
    return engram.request("GET", f"memories/{segment(id)}/history") if id else engram.paginate("timeline", limit=limit)


@click.command()
@click.argument("id")
@click.argument("words", nargs=-1)
@click.option("--since", type=Moment(past=True), help="Since when the new memory holds.")
@click.option("--keep-grants", is_flag=True, help="Pass grants on the old memory to the new one.")
@answers(show_correction)
def correct(engram: Engram, id: str, words: tuple[str, ...], since: datetime | None, keep_grants: bool) -> Json:
    """Replace a memory. The old one is retired."""
    note = words_or_input(words, "correction")
    return engram.request(
        "POST", f"memories/{segment(id)}/correct", note=note, occurred_at=since, keep_grants=keep_grants
    )


@click.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Restore a retired memory.")
@answers(display.memory)
def retire(engram: Engram, id: str, undo: bool) -> Json:
    """Stop believing a memory, without erasing it."""
    return engram.request("POST", f"memories/{segment(id)}/{'restore' if undo else 'retire'}")


@click.command()
@click.argument("id")
@click.argument("signal", type=choice("positive", "negative"))
@answers(lambda reply: display.memory(reply, f"activation {reply['activation']}"))
def feedback(engram: Engram, id: str, signal: str) -> Json:
    """Say that a memory helped or misled."""
    return engram.request("POST", f"memories/{segment(id)}/feedback", signal=signal)
