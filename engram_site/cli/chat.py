from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import words_or_input
from engram_site.connect.text import block


def show_answer(reply: Json) -> Iterator[str]:
    yield block(reply["answer"], "")
    if reply["citations"]:
        yield ""
    for number, cited in enumerate(reply["citations"], start=1):
        facts, text = display.memory(cited)
        yield f"[{number}] {facts}"
        if reply["answered_by"] != "excerpts":
            yield text


@click.command()
@click.argument("words", nargs=-1)
@place_options
@answers(show_answer)
def ask(engram: Engram, words: tuple[str, ...], **place: Any) -> Json:
    """Answer a question from your memories, and cite them."""
    return placed(engram, **place).request("POST", "ask", question=words_or_input(words, "question"))
