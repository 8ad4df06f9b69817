"""What of an observed chat may enter working memory at all."""

from collections.abc import Sequence

from memories.credentials import mask_credentials
from memories.injected import without_injected
from memories.transcripts import Utterance


def worth_observing(utterances: Sequence[Utterance]) -> list[Utterance]:
    """The user's own words, with credentials masked before anything is stored."""
    own = (utterance for utterance in utterances if utterance.get("role") == "user")
    cleaned = [(utterance, mask_credentials(without_injected(utterance["text"])).strip()) for utterance in own]
    return [{**utterance, "text": text} for utterance, text in cleaned if text]
