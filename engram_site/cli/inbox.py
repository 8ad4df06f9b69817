from collections.abc import Iterator
from typing import Any

import click
from engram_client import Engram
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, limit_option, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import EXPOSURE, choice, words_or_input
from engram_site.connect.text import block, one_line

items_option = click.option("--item", "items", multiple=True, help="Only this item. May be repeated.")


def show_entry(entry: Json) -> Iterator[str]:
    facts = [entry["id"], entry["kind"], f"from {entry['sender'] or 'Engram'}", display.place_of(entry), entry["title"]]
    yield "  ".join(one_line(fact) for fact in facts if fact)
    for item in entry["items"]:
        names = " / ".join(item.get("detail", {}).get("names", []))
        notes = [item["id"], item["status"], names, "likely secret" if item["likely_secret"] else ""]
        yield "  " + "  ".join(one_line(note) for note in notes if note)
        quoted = item.get("memories") or item.get("about", [])
        for text in [item["note"]] if item["note"] else [memory["text"] for memory in quoted]:
            yield block(text, display.MARGIN)
    if not entry["items"]:
        yield "There was nothing new worth keeping."


def show_outcome(reply: Json) -> Iterator[str]:
    yield from show_entry(reply.get("recap", reply))
    yield from display.outcome(reply)


def show_entries(reply: Json) -> Iterator[str]:
    for entry in reply["results"]:
        yield from show_entry(entry)
    if not reply["results"]:
        yield "Nothing here."


@click.group(cls=ListsByDefault)
def inbox() -> None:
    """See and decide what was suggested to you, and the conflicts that Engram noticed."""


@inbox.command("list")
@click.option("--kind", type=choice("recap", "conflict", "promotion", "health", "proposal"))
@click.option("--status", type=choice("open", "decided", "archived", "all"))
@click.option("--from", "sender", help="Only this sender's.")
@click.option("--sent", is_flag=True, help="What you suggested to others.")
@limit_option
@answers(show_entries)
def list_entries(engram: Engram, **filters: Any) -> Iterator[Json]:
    """What waits for your decision."""
    return engram.paginate("inbox", **filters)


@inbox.command()
@click.argument("id")
@items_option
@click.option("--edit", help="Your own words for the one item that you name.")
@click.option("--exposure", type=EXPOSURE)
@click.option("--keep", type=choice("newer", "older"), help="Of a conflict: the one that holds. Default: newer.")
@answers(show_outcome)
def accept(engram: Engram, id: str, items: tuple[str, ...], edit: str | None, **options: Any) -> Json:
    """Accept an entry, or some of its items."""
    if edit and len(items) != 1:
        raise click.UsageError("--edit needs exactly one --item.")
    chosen = [{"id": item, "note": edit} for item in items] or None
    return engram.request("POST", f"recaps/{segment(id)}/accept", items=chosen, **options)


@inbox.command()
@click.argument("id")
@items_option
@answers(show_entry)
def reject(engram: Engram, id: str, items: tuple[str, ...]) -> Json:
    """Reject an entry, or some of its items. Of a conflict, both memories stay."""
    return engram.request("POST", f"recaps/{segment(id)}/reject", items=list(items) or None)


@inbox.command()
@click.argument("id")
@items_option
@answers(show_entry)
def undo(engram: Engram, id: str, items: tuple[str, ...]) -> Json:
    """Take back a decision on a conflict or health fix."""
    return engram.request("POST", f"recaps/{segment(id)}/undo", items=list(items) or None)


@inbox.command()
@click.argument("name")
@click.option("--off", is_flag=True, help="Take their suggestions again.")
@answers(lambda reply: [f"Muted: {display.cell('names', reply['muted']) or 'nobody'}."])
def mute(engram: Engram, name: str, off: bool) -> Json:
    """Refuse further suggestions from a person or agent."""
    return engram.request("DELETE", f"mutes/{segment(name)}") if off else engram.request("POST", "mutes", name=name)


@click.command()
@click.argument("words", nargs=-1)
@click.option("--to", help="By default whoever you work for, or yourself.")
@click.option("--evidence", help="What the recipient should see beside it.")
@place_options
@answers(show_entry)
def suggest(engram: Engram, words: tuple[str, ...], to: str | None, evidence: str | None, **place: Any) -> Json:
    """Offer a note to someone's inbox."""
    item = {"note": words_or_input(words, "note"), "evidence": evidence}
    return placed(engram, **place, writing=True).request("POST", "suggest", items=[item], to=to)


@click.command()
@click.argument("words", nargs=-1)
@place_options
@answers(show_outcome)
def reflect(engram: Engram, words: tuple[str, ...], **place: Any) -> Json:
    """Keep your recap of a context (as words, or - for standard input). With none, Engram drafts one."""
    recap = words_or_input(words, "recap") if words else None
    return placed(engram, **place, writing=bool(recap)).request("POST", "reflect", recap=recap)
