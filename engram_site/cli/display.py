"""Replies as lines of plain text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from engram_site.connect.text import block, one_line

Json = Mapping[str, Any]
MARGIN = "    "


def when(time: str | None) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}" if time else ""


def counted(number: int, one: str = "memory", many: str = "memories") -> str:
    return f"{number} {one if number == 1 else many}"


def cell(name: str, value: Any) -> str:
    if name == "at" or name.endswith("_at"):
        return when(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(one_line, value))
    return "" if value in (None, {}) else one_line(value)


def table(rows: Sequence[Json], columns: Sequence[str]) -> Iterator[str]:
    """Columns that are empty throughout are left out."""
    cells = [[_title(name).upper(), *(cell(name, row.get(name)) for row in rows)] for name in columns]
    filled = [column for column in cells if any(column[1:])]
    widths = [max(map(len, column)) for column in filled]
    for line in zip(*filled, strict=True):
        yield "  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip()


def as_table(*columns: str, empty: str) -> Callable[[Json], Iterable[str]]:
    return lambda reply: table(reply["results"], columns) if reply["results"] else [empty]


def fields(reply: Json, names: Iterable[str]) -> Iterator[str]:
    shown = {_title(name): text for name in names if (text := cell(name, reply.get(name)))}
    width = max(map(len, shown), default=0)
    return (f"{title:<{width}}  {text}" for title, text in shown.items())


def _title(name: str) -> str:
    return name.removesuffix("_at").replace("_", " ")


def place_of(thing: Json) -> str:
    return " / ".join(name for name in (thing.get("project"), thing.get("context")) if name)


def memory(shown: Json, *notes: str) -> Iterator[str]:
    """A line about a memory, then its text, indented."""
    facts = [
        shown["id"],
        when(shown["occurred_at"])[:10],
        f"{'handed off by' if shown.get('snapshot') else 'from'} {shown['owner']}" if shown["borrowed"] else "",
        place_of(shown) or ("" if shown["borrowed"] else "home"),
        f"said by {shown['speaker']}" if shown.get("speaker") else "",
        shown["status"] if shown["status"] != "active" else "",
        "disputed" if shown["disputed_by"] else "",
        *notes,
    ]
    yield "  ".join(one_line(fact) for fact in facts if fact)
    yield block(shown["text"], MARGIN)


def memories(shown: Iterable[Json]) -> Iterator[str]:
    return (line for each in shown for line in memory(each))


def memory_list(reply: Json) -> Iterable[str]:
    return memories(reply["results"]) if reply["results"] else ["No memories."]


def readers(names: Sequence[str]) -> str:
    return f"Readable by {cell('names', names)}."


def outcome(kept: Json) -> Iterator[str]:
    """Who can read what a write kept, and what it may contradict."""
    if kept["visible_to"]:
        yield readers(kept["visible_to"])
    if kept["conflicts"]:
        yield "It may contradict:"
        yield from memories(kept["conflicts"])


def erased(reply: Json) -> Iterator[str]:
    yield f"Erased {counted(reply['erased'])}."
    for source in reply["remaining_sources"]:
        yield f"The words remain in a {source['channel']}: `engram memories forget --source {source['id']}` erases it."
    for copy in reply.get("remaining_copies", ()):
        yield f"The vault of {one_line(copy['owner'])} has a copy: `engram vault purge {copy['cid']}` removes it."


def secret(reply: Json) -> str:
    return f"The token, shown only now:\n{one_line(reply['token'])}"
