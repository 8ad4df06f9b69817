"""What a topic adds to the Explorer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from actions.showing import Memory
from engram_site.topics import gather

if TYPE_CHECKING:
    from engram_site.explorer.visit import Visit

Part = TypeVar("Part")


@dataclass(frozen=True)
class Nav:
    """An entry of the sidebar. It is marked as current on every page whose path starts with its own."""

    label: str
    url_name: str
    icon: str
    order: int
    group: Literal["work", "explore", "organize", "settings"] = "work"
    # The shortcut is g, then this key.
    key: str = ""
    count: Callable[["Visit"], int] | None = None


@dataclass(frozen=True)
class Panel:
    """A part of a memory's page. Its template gets `memory` and what `load` returns; None leaves the panel out."""

    template: str
    order: int
    load: Callable[["Visit", Memory], dict[str, Any] | None] = lambda visit, memory: {}
    slot: Literal["main", "side", "actions"] = "main"
    for_borrowers: bool = False


@cache
def _all_parts() -> list[object]:
    return sorted(gather("engram_site.explorer.pages", "PARTS"), key=lambda part: getattr(part, "order", 0))


def parts(kind: type[Part]) -> list[Part]:
    return [part for part in _all_parts() if isinstance(part, kind)]
