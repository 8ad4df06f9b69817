"""A Claude Code transcript, as under ~/.claude/projects."""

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

NAME = "Claude Code"
_NOT_TYPED = re.compile(r"\s*+(?:Caveat: The messages below|\[Request interrupted by user|<bash-(?:input|std))")
_FLAGS = ("isMeta", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_A_TURN = re.compile(r'"type"\s*:\s*"(?:user|assistant)"')


def recognize(file: File) -> bool:
    has_marks = bool(file.keys & {"parentUuid", "leafUuid", "isSnapshotUpdate"} or {"sessionId", "type"} <= file.keys)
    return has_marks or ("message" in file.keys and bool(_A_TURN.search(file.head)))


def read(file: File) -> Iterator[Record]:
    transcript = _Transcript()
    yield from each(json_rows(file), transcript.take)
    for (session, agent), messages in transcript.messages.items():
        title = transcript.titles.get("customTitle") or transcript.titles.get("aiTitle") or ""
        identity = f"{session or messages[0].at or messages[0].text}/{agent}"
        yield Conversation(identity, NAME, title, messages)


class _Transcript:
    def __init__(self) -> None:
        # By session and sub-agent, since a sub-agent has its parent's session id.
        self.messages: dict[tuple[str, str], list[Message]] = {}
        self.titles: dict[str, str] = {}
        self.last_reply: dict[tuple[str, str], str | None] = {}

    def take(self, line: Any, where: str) -> Iterator[Remark]:
        self.titles |= {name: line[name] for name in ("customTitle", "aiTitle") if name in line}
        text = _words(line) if line["type"] in ("user", "assistant") and not any(map(line.get, _FLAGS)) else ""
        if not text:
            yield from left_out(NOT_SAID)
            return
        chat = (line.get("sessionId") or "", line.get("agentId") or "")
        messages = self.messages.setdefault(chat, [])
        reply = line["message"].get("id") if line["type"] == "assistant" else None
        if reply and reply == self.last_reply.get(chat):
            messages[-1] = replace(messages[-1], text=_continued(messages[-1].text, text))
        else:
            role = "user" if _is_from_person(line) else "assistant"
            messages.append(Message(role, text, time_if_any(line.get("timestamp")), line.get("uuid") or ""))  # type: ignore[arg-type]
        self.last_reply[chat] = reply


def _words(line: Any) -> str:
    texts = words_in(line["message"]["content"], "text")
    if line["type"] == "user":
        texts = [without_injected(text) for text in texts if not _NOT_TYPED.match(text)]
    return joined(texts)


def _continued(earlier: str, text: str) -> str:
    """Some versions write a reply again as it grows."""
    return text if text.startswith(earlier) else earlier if earlier.endswith(text) else f"{earlier}\n\n{text}"


def _is_from_person(line: Any) -> bool:
    """A sub-agent's prompts are written by the assistant that started it."""
    by_assistant = line.get("isSidechain") and (line.get("origin") or {}).get("kind") != "human"
    return line["type"] == "user" and not by_assistant
