"""A Codex transcript, as under ~/.codex/sessions."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from memories.injected import without_injected
from porting.formats.chats import NOT_SAID, joined, left_out, words_in
from porting.formats.file import File
from porting.formats.json_rows import json_rows
from porting.formats.skipping import each
from porting.formats.times import time_if_any
from porting.records import Conversation, Message, Record, Remark

NAME = "Codex"
_INJECTED = re.compile(
    r"\s*+(?:# AGENTS\.md instructions|</?image\b|<(?:INSTRUCTIONS|permissions|skills?|turn_aborted|user_action"
    r"|user_shell_command|subagent_notification|collaboration_mode|recommended_plugins|goal_context)\b)"
)
# The editor extension puts the open files ahead of what was typed.
_TYPED_AFTER = "## My request for Codex:"
_EVENT_ROLES = {"user_message": "user", "agent_message": "assistant"}


def recognize(file: File) -> bool:
    return {"type", "payload"} <= file.keys and bool(re.search("session_meta|response_item|event_msg", file.head))


def read(file: File) -> Iterator[Record]:
    transcript = _Transcript()
    yield from each(json_rows(file), transcript.take)
    # Both streams hold every message. Events serve only where there is nothing else.
    if messages := transcript.streams["response_item"] or transcript.streams["event_msg"]:
        session = transcript.session or str(messages[0].at)
        yield Conversation(session, NAME, "", list(_chained(transcript.origin or session, messages)))


class _Transcript:
    def __init__(self) -> None:
        self.streams: dict[str, list[Message]] = {"response_item": [], "event_msg": []}
        # A fork starts by replaying its ancestors, their headers included. The origin is the eldest.
        self.session = self.origin = ""
        self.is_subagent = False

    def take(self, line: Any, where: str) -> Iterator[Remark]:
        kind, payload = line["type"], line.get("payload") or {}
        if kind == "session_meta" and not any(self.streams.values()):
            self.is_subagent = isinstance(payload.get("source"), dict) and "subagent" in payload["source"]
            self.session = self.session or payload["id"]
            self.origin = payload.get("forked_from_id") or payload["id"]
        role, text = _said(kind, payload)
        if text:
            speaker = "user" if role == "user" and not self.is_subagent else "assistant"
            at = time_if_any(line.get("timestamp"))
            self.streams[kind].append(Message(speaker, text, at, payload.get("id") or ""))  # type: ignore[arg-type]
        else:
            yield from left_out(NOT_SAID)


def _said(kind: str, payload: Any) -> tuple[str, str]:
    if kind == "response_item" and payload["type"] == "message" and payload["role"] in ("user", "assistant"):
        role, texts = payload["role"], words_in(payload["content"], "input_text", "output_text", "text")
    elif kind == "event_msg" and payload["type"] in _EVENT_ROLES:
        role, texts = _EVENT_ROLES[payload["type"]], [payload["message"]]
    else:
        return "", ""
    if role == "user":
        texts = [without_injected(text.rpartition(_TYPED_AFTER)[2]) for text in texts if not _INJECTED.match(text)]
    return role, joined(texts)


def _chained(origin: str, messages: list[Message]) -> Iterator[Message]:
    """A replay has new times and no ids, so a message is known by all that was said before it."""
    history = hashlib.blake2b(ascii(origin).encode(), digest_size=16)
    for message in messages:
        history.update(ascii(message.text).encode())
        yield replace(message, identity=history.hexdigest())
