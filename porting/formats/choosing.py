"""Telling formats apart by content."""

from collections.abc import Iterator
from typing import Protocol

from porting.formats import (
    chatgpt,
    claude,
    claude_code,
    codex,
    csv_notes,
    gemini,
    json_notes,
    markdown,
    mcp_memory,
    mem0,
    plur,
)
from porting.formats.file import File
from porting.records import Record


class Format(Protocol):
    NAME: str

    def recognize(self, file: File) -> bool:
        """May raise `Unreadable` for a near miss, with the way to get the right file."""

    def read(self, file: File) -> Iterator[Record]: ...


# The particular come before the general.
FORMATS: list[Format] = [
    chatgpt,
    claude,
    gemini,
    codex,
    claude_code,
    mcp_memory,
    mem0,
    plur,
    json_notes,
    csv_notes,
    markdown,
]
UNKNOWN = (
    "This is in no format that Engram imports. These are: ChatGPT, Claude and Gemini exports; Claude Code and Codex "
    "transcripts; mem0; the MCP memory server's file; PLUR engrams.yaml; Markdown; CSV and JSON Lines of notes, with a "
    "column or field called text, note, memory or content; and Engram archives. Send one file, or a zip of them."
)


def format_of(file: File) -> Format | None:
    return next((format for format in FORMATS if format.recognize(file)), None)
