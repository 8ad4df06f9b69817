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
_BLOCK = re.compile(rf"<({_INJECTED})(?:\s[^<>]{{0,200}})?>.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)


def worth_observing(utterances: Sequence[Utterance]) -> list[Utterance]:
    """The user's own words, with credentials masked before anything is stored."""
    own = (utterance for utterance in utterances if utterance.get("role") == "user")
    cleaned = [(utterance, mask_credentials(_BLOCK.sub("", utterance["text"])).strip()) for utterance in own]
    return [{**utterance, "text": text} for utterance, text in cleaned if text]
