"""ChatGPT's conversations.json. A conversation is a tree, of which one branch was on the screen."""

import re
from collections.abc import Iterator
from typing import Any

from porting.formats.chats import ATTACHED, NOT_SAID, branch, joined, left_out, other_branches, with_messages
from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import Skip, each
from porting.formats.times import time_if_any
from porting.records import Conversation, Message, Record, Remark

NAME = "ChatGPT"
# Its own page draws these as links to what it searched.
_CITATION = re.compile(r" ?\ue200[a-z_]*cite\ue202[^\ue200\ue201]*+\ue201|【\d+(?::\d+)?†[^【】]*+】")


def recognize(file: File) -> bool:
    return "mapping" in file.keys and bool(
        file.keys & {"title", "create_time", "current_node", "id", "conversation_id"}
    )


def read(file: File) -> Iterator[Record]:
    return each(json_rows(file), _conversation)


def _conversation(fields: Any, where: str) -> Iterator[Record]:
    if fields.get("is_do_not_remember"):
        yield Remark("left_out", "Conversations that were marked as not to be remembered.", where)
        return
    nodes = {key: node for key, node in (fields.get("mapping") or {}).items() if isinstance(node, dict)}
    if not nodes:
        raise Skip("The conversation has no messages.")
    shown = _shown(nodes, fields.get("current_node"))
    yield from other_branches(len(nodes) - len(shown))
    identity = fields.get("id") or fields.get("conversation_id") or [fields.get("create_time"), next(iter(nodes))]
    began = time_if_any(fields.get("create_time"))
    conversation = Conversation(str(identity), NAME, fields.get("title") or "", [], where, began)
    yield from with_messages(conversation, each(((where, node) for node in shown), _message))


def _shown(nodes: dict[str, Any], current: str | None) -> list[Any]:
    parents = {node.get("parent") for node in nodes.values()}
    if parents == {None}:
        is_timed = all(map(_written_at, nodes.values()))
        return sorted(nodes.values(), key=_written_at) if is_timed else list(nodes.values())
    if current not in nodes:
        leaves = [key for key in nodes if key not in parents] or list(nodes)
        current = max(reversed(leaves), key=lambda key: _written_at(nodes[key]))
    return branch(nodes, current, lambda node: node.get("parent"))


def _written_at(node: Any) -> float:
    at = time_if_any((node.get("message") or {}).get("create_time"))
    return at.timestamp() if at else 0


def _message(node: Any, where: str) -> Iterator[Message | Remark]:
    if not (message := node.get("message")):
        return
    role, content = message["author"]["role"].strip().lower(), message.get("content") or {}
    metadata = message.get("metadata") or {}
    is_hidden = metadata.get("is_visually_hidden_from_conversation") or message.get("recipient") not in (None, "all")
    is_speech = content.get("content_type") in (None, "text", "multimodal_text")
    if role not in ("user", "assistant") or is_hidden or not is_speech:
        yield from left_out(NOT_SAID)
        return
    parts = [part.get("text") if isinstance(part, dict) else part for part in content.get("parts") or []]
    yield from left_out(ATTACHED, parts.count(None))
    text = _CITATION.sub("", joined(filter(None, parts)))
    yield Message(role, text, time_if_any(message.get("create_time")), message.get("id") or node.get("id") or "")
