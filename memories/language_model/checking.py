"""The operator's check that the endpoint works, on words that are nobody's."""

import time

from memories.language_model.answering import answering
from memories.language_model.asking import attempt_once
from memories.language_model.faults import Ungrounded


def passes_trial(patience: float) -> bool:
    """Whether the model's answer to a plain question held up. Raises a `Fault` if no valid reply came at all."""
    inquiry = answering("Where is the spare key?", [], [{"text": "The spare key is in the blue drawer."}])
    try:
        *_, sentences = attempt_once(None, inquiry, time.monotonic() + patience)
    except Ungrounded:
        return False
    return bool(sentences)
