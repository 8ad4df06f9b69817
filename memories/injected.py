"""Telling what a user typed from what a tool added to it."""

import re

# Tools wrap what they add to a user's turn (recalled memories, reminders, command output) in tags like these.
_INJECTED = (
    r"(?:engram|system|memor(?:y|ies)|recall(?:ed)?|relevant[_-]memories|command|local-command|ide|environment"
    r"|user_instructions|task-notification)(?:[_-][a-z_-]{1,30})?"
)
_OPENING = re.compile(rf"<({_INJECTED})(?:\s[^<>]{{0,200}})?>", re.IGNORECASE)
_CLOSING = re.compile(rf"</({_INJECTED})>", re.IGNORECASE)
_BLOCK = re.compile(rf"{_OPENING.pattern}.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)


def without_injected(text: str) -> str:
    last_closed = {tag[1].lower(): tag.start() for tag in _CLOSING.finditer(text)}
    kept, done = [], 0
    for tag in _OPENING.finditer(text):
        name, start = tag[1].lower(), tag.start()
        # Within a line and never closed, as in "run git <command>", it is the user's own placeholder.
        is_block = last_closed.get(name, 0) > start or text[start - 1 : start] in ("", "\n") or "engram" in name
        if start >= done and is_block and (block := _BLOCK.match(text, start)):
            kept.append(text[done:start])
            done = block.end()
    return "".join([*kept, text[done:]])
