"""Claude's conversations.json."""

from collections.abc import Iterator
from typing import Any

from memories.artifacts.readers.document import Unreadable
from porting.formats.chats import ATTACHED, NOT_SAID, branch, joined, left_out, other_branches, with_messages, words_in
from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import Skip, each
from porting.formats.times import time_if_any
from porting.records import Conversation, Message, Record, Remark

NAME = "Claude"


def recognize(file: File) -> bool:
    if "data_files" in file.keys or (file.keys and '"export_url"' in file.head and "chat_messages" not in file.keys):
        raise Unreadable(
            "This is only the manifest of a Claude export: a list of download links. "
            "Open the links, and import the zip that holds conversations.json."
        )
    return "chat_messages" in file.keys


def read(file: File) -> Iterator[Record]:
    return each(json_rows(file), _conversation)


def _conversation(fields: Any, where: str) -> Iterator[Record]:
    if not (messages := fields.get("chat_messages")):
        raise Skip("The conversation has no messages.")
    shown = _newest_branch(messages)
    yield from other_branches(len(messages) - len(shown))
    identity = fields.get("uuid") or [fields.get("name"), fields.get("created_at")]
    began = time_if_any(fields.get("created_at"))
    conversation = Conversation(str(identity), NAME, fields.get("name") or "", [], where, began)
    yield from with_messages(conversation, each(((where, message) for message in shown), _message))


def _newest_branch(messages: list[Any]) -> list[Any]:
    """Older exports name no parents, and neither do the early messages of a chat that was continued later."""
    nodes: dict[str, tuple[Any, str | None]] = {}
    previous = None
    for number, message in enumerate(messages):
        fields = message if isinstance(message, dict) else {}
        key = fields.get("uuid") or str(number)
        nodes[key], previous = (message, fields.get("parent_message_uuid") or previous), key
    parents = {parent for _, parent in nodes.values()}
    if parents.isdisjoint(nodes):
        return messages
    leaves = [key for key in nodes if key not in parents] or list(nodes)
    newest = max(reversed(leaves), key=lambda key: _written_at(nodes[key][0]))
    return [message for message, _ in branch(nodes, newest, lambda node: node[1])]


def _written_at(message: Any) -> float:
    at = time_if_any(message.get("created_at")) if isinstance(message, dict) else None
    return at.timestamp() if at else 0


def _message(message: Any, where: str) -> Iterator[Message | Remark]:
    blocks = message.get("content") or message.get("text") or ""
    words = words_in(blocks, "text", "voice_note")
    yield from left_out(NOT_SAID, 0 if isinstance(blocks, str) else len(blocks) - len(words))
    yield from left_out(ATTACHED, len(message.get("attachments") or []) + len(message.get("files") or []))
    # Beside blocks of other kinds, `text` repeats the reasoning and has placeholders for tools.
    text = joined(words) or (message.get("text") or "" if len(words) == len(blocks) else "")
    at, ref = time_if_any(message.get("created_at")), message.get("uuid") or ""
    yield Message("user" if message["sender"].lower() in ("human", "user") else "assistant", text, at, ref)
