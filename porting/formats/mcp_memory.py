"""The knowledge graph of the MCP reference memory server. Each observation and relation becomes a note."""

import re
from collections.abc import Iterator
from typing import Any

from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import Skip, each
from porting.formats.times import time_if_any
from porting.records import Note, Record

NAME = "MCP memory"


def recognize(file: File) -> bool:
    return bool(file.keys & {"entityType", "relationType"}) or {"entities", "relations"} <= file.keys


def read(file: File) -> Iterator[Record]:
    return each(json_rows(file), _notes)


def _notes(fields: Any, where: str) -> Iterator[Record]:
    at = time_if_any(fields.get("createdAt"))
    if "entities" in fields:
        # As its `read_graph` tool answers.
        yield from each(((where, inner) for inner in fields["entities"] + fields["relations"]), _notes)
    elif "relationType" in fields:
        words = [fields["from"], fields["relationType"].replace("_", " "), fields["to"]]
        yield Note(" ".join(words), at, where=where)
    elif "name" in fields:
        name, kind, observations = fields["name"].strip(), fields.get("entityType"), fields.get("observations") or []
        traits = {"metadata": {"entity": name, "entity_type": kind}}
        if not observations:
            yield Note(f"{name}: {kind}" if kind else name, at, traits=traits, where=where)
        yield from each(
            ((where, text) for text in ([observations] if isinstance(observations, str) else observations)),
            lambda text, where: [Note(_about(name, text.strip()), at, traits=traits, where=where)],
        )
    else:
        raise Skip("It is neither an entity nor a relation.")


def _about(name: str, observation: str) -> str:
    """An observation is recalled alone, so it has to name its entity."""
    is_named = observation.startswith(name) and not re.match(r"\w", observation[len(name) :])
    return observation if is_named or not observation else f"{name}: {observation}"
