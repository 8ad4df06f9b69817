from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import EXPOSURE, MEMORY_TYPE, listed

_DETAILS = ("owner", "exposure", "type", "polarity", "commitment", "entities", "tags", "metadata", "importance")


@click.group(cls=ListsByDefault)
def memories() -> None:
    """List, show and erase memories, and set their exposure."""


@memories.command("list")
@place_options
@click.option("--limit", "-n", type=click.IntRange(1), default=50, show_default=True)
@click.option("--borrowed/--own", default=None, help="Only what others share with you, or only yours.")
@click.option("--type", type=MEMORY_TYPE)
@click.option("--exposure", type=EXPOSURE)
@click.option("--tag", "tags", multiple=True, callback=listed, help="May be repeated.")
@answers(display.memory_list)
def list_memories(engram: Engram, project: str | None, context: str | None, **filters: Any) -> Iterator[Json]:
    """What you can read here, newest first."""
    return placed(engram, project, context).memories(**filters)


def show_memory(memory: Json) -> Iterator[str]:
    yield from display.memory(memory)
    provenance = memory.get("provenance") or {}
    yield from display.fields({**memory, **provenance}, [*_DETAILS, "created_at", "channel", "source", "token_label"])


@memories.command()
@click.argument("id")
@place_options
@answers(show_memory)
def show(engram: Engram, id: str, project: str | None, context: str | None) -> Json:
    """One memory, with where it came from."""
    return (placed(engram, project, context) if project or context else engram).memory(id)


@memories.command()
@click.argument("id")
@click.option("--source", is_flag=True, help="ID is a source: erase it and all that was derived from it.")
@answers(display.erased)
def forget(engram: Engram, id: str, source: bool) -> Json:
    """Erase a memory. This cannot be undone."""
    return engram.delete_source(id) if source else engram.delete_memory(id)


@memories.command()
@click.argument("exposure", type=EXPOSURE)
@click.argument("ids", nargs=-1, required=True)
@answers(lambda reply: [f"Changed {display.counted(reply['changed'])}.", display.readers(reply["visible_to"])])
def expose(engram: Engram, exposure: Any, ids: tuple[str, ...]) -> Json:
    """Set the widest kind of grant that reaches these memories."""
    return engram.set_exposure(ids, exposure)
