"""`engram remember` and `engram conversation`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import answers, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import EXPOSURE, MEMORY_TYPE, Moment, choice, listed, read_text, words_or_input
from engram_site.connect.text import one_line

exposure_option = click.option("--exposure", type=EXPOSURE, help="The widest kind of grant that reaches it.")
_ROLES = ("user", "assistant", "system", "developer", "tool")
_SHAPE = 'Expected a list of messages, each like {"speaker": "Ana", "text": "..."}, or {"messages": [...]}.'


def show_kept(kept: Json) -> Iterator[str]:
    if "pending" in kept:
        yield f"Kept as source {kept['pending']}. It will be recallable once a worker has derived it."
    yield from display.memories(kept["memories"])
    yield from display.outcome(kept)


@click.command()
@click.argument("note", nargs=-1)
@place_options
@exposure_option
@click.option("--intent", help="Why it is kept.")
@click.option("--type", type=MEMORY_TYPE, help="Default: inferred.")
@click.option("--polarity", type=choice("directive", "constraint", "none"), help="Default: inferred.")
@click.option("--commitment", type=choice("exploring", "leaning", "decided", "locked"))
@click.option("--tag", "tags", multiple=True, callback=listed, help="May be repeated.")
@click.option("--at", "occurred_at", type=Moment(past=True), help="When it happened.")
@click.option("--supersedes", metavar="ID", help="Retire this memory in favour of the new one.")
@answers(show_kept)
def remember(engram: Engram, note: tuple[str, ...], project: str | None, context: str | None, **traits: Any) -> Json:
    """Keep a note, given as words or on standard input."""
    text = words_or_input(note, "note")
    # A successor takes the place of the memory that it replaces.
    there = placed(engram, project, context, writing=not traits["supersedes"])
    return there.remember(text, **{**traits, "tags": traits["tags"] or None})


def show_source(source: Json) -> Iterator[str]:
    state = "ready to recall" if source["status"] == "ready" else "recallable shortly"
    yield f"Kept in {one_line(display.place_of(source))} as source {source['id']}: {state}."
    yield display.readers(source["visible_to"])


@click.command()
@click.argument("file", type=click.File("rb"))
@place_options
@exposure_option
@click.option("--wait/--no-wait", default=True, help="Whether to return only when it is recallable. Default: wait.")
@answers(show_source)
def conversation(
    engram: Engram, file: BinaryIO, project: str | None, context: str | None, exposure: Any, wait: bool
) -> Json:
    """Keep a transcript from a JSON file, or - for standard input.

    FILE holds messages like {"speaker", "text", "at", "id"} or {"role", "content"}: a list, one to a line, or
    under "messages". The context is named after the file unless you name one. Sending it again adds only what is new.
    """
    transcript = _read_transcript(read_text(file))
    path = Path(getattr(file, "name", ""))
    context = context or transcript.get("context") or (path.stem if path.is_file() else None)
    if not context:
        raise click.UsageError("Name the conversation with --context.")
    there = placed(engram, project or transcript.get("project"), context, writing=True)
    source = there.record_conversation(transcript["messages"], exposure=exposure or transcript.get("exposure"))
    source = engram.wait_for(source["id"], timeout=600) if wait else source
    if source["status"] == "failed":
        raise click.ClickException(f"Source {source['id']} is kept, but deriving failed: {one_line(source['error'])}")
    return source


def _read_transcript(text: str) -> dict[str, Any]:
    document = _parse(text)
    transcript = document if isinstance(document, dict) and "messages" in document else {"messages": document}
    messages = [transcript["messages"]] if isinstance(transcript["messages"], dict) else transcript["messages"]
    if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
        raise click.ClickException(_SHAPE)
    for name in ("project", "context"):
        if not isinstance(transcript.get(name) or "", str):
            raise click.ClickException(f'The file\'s "{name}" must be a string.')
    return {**transcript, "messages": [_in_our_words(message) for message in messages]}


def _parse(text: str) -> Any:
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [_parse_line(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    except (ValueError, RecursionError) as error:
        raise click.ClickException(f"The file is not valid JSON: {error}") from None


def _parse_line(line: str, number: int) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg}: line {number} column {error.colno}") from None


def _in_our_words(message: dict[str, Any]) -> dict[str, Any]:
    if "role" not in message or "text" in message:
        return message
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    kept: dict[str, Any] = {name: message[name] for name in ("id", "at") if name in message}
    role = {"role": message["role"]} if message["role"] in _ROLES else {}
    return {"speaker": message.get("name") or message["role"], "text": content, **role, **kept}
