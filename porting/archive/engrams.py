"""Memories as PLUR's engrams.yaml, oldest first. It holds nothing that changes with use, so a diff shows only edits."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from porting.archive.gathering import Fields, in_batches, rows_of, with_first_ids
from porting.archive.plain_yaml import lines_of
from porting.archive.reach import Reach

_ID = re.compile(r"(?:ENG|ABS|META)-[A-Za-z0-9-]+")
_POLARITY = {"directive": "do", "constraint": "dont", "none": None}
_COLUMNS = "id text status type polarity commitment tags metadata project by_assistant stated_at occurred_at"
_FIRST = ("id", "statement", "status", "type", "scope", "polarity", "commitment", "pinned", "tags")


def yaml_of(reach: Reach) -> Iterator[bytes]:
    projects = {project["id"]: project["name"] for project in rows_of(reach, "projects")}
    taken: set[str] = set()
    yield b"engrams:\n" if reach.lasting.exists() else b"engrams: []\n"
    for batch in in_batches(reach.lasting.order_by("serial").values(*_COLUMNS.split()).iterator()):
        engrams = [_engram(memory, projects.get(memory["project"]), taken) for memory in with_first_ids(reach, batch)]
        yield "".join(f"{line}\n" for line in lines_of(engrams, "  ")).encode()


def _engram(memory: Fields, project: str | None, taken: set[str]) -> Fields:
    """What an import read, unknown fields included, under the memory's present values."""
    metadata = dict(memory["metadata"])
    read = metadata.pop("plur") if isinstance(metadata.get("plur"), dict) else {}
    scope = read["scope"] if isinstance(read.get("scope"), str) else "global"
    engram = (read or {"temporal": {"learned_at": _spelled(memory["stated_at"])}}) | {
        "id": _id_of(memory, read.get("id"), taken),
        "statement": memory["text"],
        "status": memory["status"],
        "type": "behavioral" if memory["type"] == "episodic" else memory["type"],
        "scope": f"project:{project}" if project else scope,
    }
    settings: dict[str, tuple[Any, Any]] = {
        "polarity": (_POLARITY[memory["polarity"]], None),
        "commitment": (memory["commitment"], "leaning"),
        "tags": (memory["tags"], []),
    }
    engram |= {name: value for name, (value, usual) in settings.items() if value != usual or name in read}
    if "pinned" in read:
        engram["pinned"] = memory["commitment"] == "locked"
    if own := _own_fields(memory, metadata, _learned_at(engram) or memory["stated_at"]):
        engram["engram"] = own
    return {**{name: engram.pop(name) for name in _FIRST if name in engram}, **_sorted(engram)}


def _id_of(memory: Fields, given: Any, taken: set[str]) -> str:
    if not (isinstance(given, str) and _ID.fullmatch(given)) or given in taken:
        return f"ENG-{memory['id']}"
    taken.add(given)
    return given


def _own_fields(memory: Fields, metadata: Fields, learned_at: datetime) -> Fields:
    """What PLUR has no field for."""
    own = {
        "type": memory["type"] == "episodic" and "episodic",
        "occurred_at": (occurred := _spelled(memory["occurred_at"])) != _spelled(learned_at) and occurred,
        "by_assistant": memory["by_assistant"],
        "metadata": metadata,
    }
    return {name: value for name, value in own.items() if value}


def _learned_at(engram: Fields) -> datetime | None:
    try:
        time = datetime.fromisoformat(engram["temporal"]["learned_at"])
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _sorted(value[name]) for name in sorted(value)}
    return [_sorted(inner) for inner in value] if isinstance(value, list) else value


def _spelled(time: datetime) -> str:
    return time.isoformat(timespec="seconds").replace("+00:00", "Z")
