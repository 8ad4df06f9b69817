from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import words_or_input
from engram_site.connect.text import block


def show_brief(reply: Json) -> Iterator[str]:
    empty = f"Nothing fits the budget: {reply['omitted']} left out." if reply["omitted"] else "Nothing to tell yet."
    yield block(reply["text"], "") if reply["text"] else empty


@click.command()
@click.argument("task", nargs=-1)
@click.option("--budget", "budget_tokens", type=click.IntRange(1), help="In tokens. Default: 2,000.")
@place_options
@answers(show_brief)
def brief(engram: Engram, task: tuple[str, ...], budget_tokens: int | None, **place: Any) -> Json:
    """What an agent should load at the start of a task."""
    return placed(engram, **place).request("POST", "brief", task=" ".join(task), budget_tokens=budget_tokens)


@click.command()
@click.argument("words", nargs=-1)
@place_options
@answers(lambda reply: [f"{reply['verdict'].capitalize()}.", *display.memories(reply["evidence"])])
def check(engram: Engram, words: tuple[str, ...], **place: Any) -> Json:
    """Whether your memories support or contradict a claim."""
    return placed(engram, **place).request("POST", "check", claim=words_or_input(words, "claim"))
