"""What of an observed chat may enter working memory at all."""

import re
from collections.abc import Sequence

from memories.credentials import mask_credentials
from memories.transcripts import Utterance

# Tools wrap what they add to a user's turn (recalled memories, reminders, command output) in tags like these.
_INJECTED = (
    r"(?:engram|system|memor(?:y|ies)|recall(?:ed)?|relevant[_-]memories|command|local-command|ide|environment"
    r"|user_instructions|task-notification)(?:[_-][a-z_-]{1,30})?"
)
_OPENING = re.compile(rf"<({_INJECTED})(?:\s[^<>]{{0,200}})?>", re.IGNORECASE)
_CLOSING = re.compile(rf"</({_INJECTED})>", re.IGNORECASE)
_BLOCK = re.compile(rf"{_OPENING.pattern}.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)


def worth_observing(utterances: Sequence[Utterance]) -> list[Utterance]:
    """The user's own words, with credentials masked before anything is stored."""
    own = (utterance for utterance in utterances if utterance.get("role") == "user")
    cleaned = [(utterance, mask_credentials(_without_injected(utterance["text"])).strip()) for utterance in own]
    return [{**utterance, "text": text} for utterance, text in cleaned if text]


def _without_injected(text: str) -> str:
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
