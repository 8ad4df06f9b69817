"""What the formats of conversations share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from porting.records import Conversation, Message, Record, Remark

NOT_SAID = "Tool calls and their output, reasoning, and what a program added to the chat."
ATTACHED = "Attached files and images."
_OTHER_BRANCHES = "Messages that were edited or regenerated afterwards."


def left_out(reason: str, count: int = 1) -> Iterator[Remark]:
    if count:
        yield Remark("left_out", reason, count=count)


def branch(nodes: Mapping[str, Any], leaf: str, parent_of: Callable[[Any], str | None]) -> list[Any]:
    """The nodes from the root to this leaf. A circle of parents ends where it closes."""
    path: dict[str, Any] = {}
    key: str | None = leaf
    while key is not None and key in nodes and key not in path:
        path[key] = nodes[key]
        key = parent_of(nodes[key])
    return list(reversed(path.values()))


def other_branches(count: int) -> Iterator[Remark]:
    return left_out(_OTHER_BRANCHES, count)


def with_messages(conversation: Conversation, parsed: Iterable[Message | Remark]) -> Iterator[Record]:
    messages = []
    for item in parsed:
        if isinstance(item, Remark):
            yield item
        else:
            messages.append(item)
    yield replace(conversation, messages=messages)


def words_in(content: Any, *kinds: str) -> list[str]:
    """The texts in a message's content, which is a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    return [block["text"] for block in content if block["type"] in kinds]


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
