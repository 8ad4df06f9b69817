"""The numbers in Engram's rules. An environment variable of the same name overrides each."""

import re
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

from engram_site.core.home import Home

_Number = TypeVar("_Number", int, float)


def _number(name: str, default: _Number) -> _Number:
    try:
        return type(default)(Home.current().setting(name) or default)
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number like {default}.") from None


ENGRAM_SIGN_IN_LINK_MINUTES = _number("ENGRAM_SIGN_IN_LINK_MINUTES", 30)
ENGRAM_SIGN_IN_TRIES_PER_NAME = _number("ENGRAM_SIGN_IN_TRIES_PER_NAME", 5)
ENGRAM_SIGN_IN_TRIES_PER_ADDRESS = _number("ENGRAM_SIGN_IN_TRIES_PER_ADDRESS", 50)
ENGRAM_SIGN_IN_WINDOW_MINUTES = _number("ENGRAM_SIGN_IN_WINDOW_MINUTES", 15)
ENGRAM_INVITATION_DAYS = _number("ENGRAM_INVITATION_DAYS", 7)
ENGRAM_AGENT_DEPTH = _number("ENGRAM_AGENT_DEPTH", 8)
ENGRAM_OAUTH_ACCESS_MINUTES = _number("ENGRAM_OAUTH_ACCESS_MINUTES", 60)
ENGRAM_OAUTH_IDLE_DAYS = _number("ENGRAM_OAUTH_IDLE_DAYS", 90)
ENGRAM_IDEMPOTENCY_HOURS = _number("ENGRAM_IDEMPOTENCY_HOURS", 24)

ENGRAM_DERIVATION_ATTEMPTS = _number("ENGRAM_DERIVATION_ATTEMPTS", 5)
ENGRAM_BORN_IMPORTANCE = {
    channel: _number(f"ENGRAM_BORN_IMPORTANCE_{channel.upper()}", default)
    for channel, default in {
        "remember": 0.7,
        "artifact": 0.8,
        "conversation": 0.5,
        "observe": 0.4,
        "reflect": 0.6,
        "suggest": 0.6,
        "import": 0.5,
        "handoff": 0.7,
    }.items()
}
ENGRAM_WORKING_MEMORY_DAYS = _number("ENGRAM_WORKING_MEMORY_DAYS", 7)
ENGRAM_CONSOLIDATION_MINUTES = _number("ENGRAM_CONSOLIDATION_MINUTES", 10)

ENGRAM_IMPORTANCE_CEILING = _number("ENGRAM_IMPORTANCE_CEILING", 0.95)
ENGRAM_NUDGE_SHARE = _number("ENGRAM_NUDGE_SHARE", 0.1)
ENGRAM_NUDGE_COOLDOWN_HOURS = _number("ENGRAM_NUDGE_COOLDOWN_HOURS", 6.0)
ENGRAM_ACTIVATION_DECAY = _number("ENGRAM_ACTIVATION_DECAY", 0.5)
ENGRAM_DORMANT_DAYS = _number("ENGRAM_DORMANT_DAYS", 90)
ENGRAM_BRIEF_TOKENS = _number("ENGRAM_BRIEF_TOKENS", 2000)

ENGRAM_SUGGESTIONS_PER_HOUR = _number("ENGRAM_SUGGESTIONS_PER_HOUR", 120)
ENGRAM_CHECKUP_DAYS = _number("ENGRAM_CHECKUP_DAYS", 7)
ENGRAM_STALE_DAYS = _number("ENGRAM_STALE_DAYS", 180)
ENGRAM_NOMINATION_DAYS = _number("ENGRAM_NOMINATION_DAYS", 30)

ENGRAM_HANDOFF_SECONDS = _number("ENGRAM_HANDOFF_SECONDS", 600)
ENGRAM_HANDOFF_MAX_SECONDS = _number("ENGRAM_HANDOFF_MAX_SECONDS", 86_400)
ENGRAM_TASK_SECONDS = _number("ENGRAM_TASK_SECONDS", 3600)
ENGRAM_TASK_MAX_SECONDS = _number("ENGRAM_TASK_MAX_SECONDS", 30 * 86_400)

# The optional language model: its name at an OpenAI-compatible endpoint, that endpoint's base URL, and its key.
ENGRAM_LANGUAGE_MODEL = Home.current().setting("ENGRAM_LANGUAGE_MODEL").strip()
ENGRAM_LANGUAGE_MODEL_URL = Home.current().setting("ENGRAM_LANGUAGE_MODEL_URL").strip()
ENGRAM_LANGUAGE_MODEL_API_KEY = Home.current().setting("ENGRAM_LANGUAGE_MODEL_API_KEY").strip()
ENGRAM_LANGUAGE_MODEL_ATTEMPTS = _number("ENGRAM_LANGUAGE_MODEL_ATTEMPTS", 3)
ENGRAM_LANGUAGE_MODEL_CALLS = _number("ENGRAM_LANGUAGE_MODEL_CALLS", 4)
ENGRAM_LANGUAGE_MODEL_SILENCE_SECONDS = _number("ENGRAM_LANGUAGE_MODEL_SILENCE_SECONDS", 15.0)
ENGRAM_LANGUAGE_MODEL_REQUEST_SECONDS = _number("ENGRAM_LANGUAGE_MODEL_REQUEST_SECONDS", 30.0)
ENGRAM_LANGUAGE_MODEL_TASK_SECONDS = _number("ENGRAM_LANGUAGE_MODEL_TASK_SECONDS", 120.0)
if (ENGRAM_LANGUAGE_MODEL or ENGRAM_LANGUAGE_MODEL_URL) and not (
    ENGRAM_LANGUAGE_MODEL
    and re.fullmatch(r"(?i)https?://(\[[\w:]+\]|[\w.-]+)(:\d{1,5})?(/\S*)?", ENGRAM_LANGUAGE_MODEL_URL)
):
    raise ImproperlyConfigured(
        "A language model needs both ENGRAM_LANGUAGE_MODEL, its name, and ENGRAM_LANGUAGE_MODEL_URL, "
        "like http://127.0.0.1:8080/v1."
    )

ENGRAM_NOTE_CHARACTERS = _number("ENGRAM_NOTE_CHARACTERS", 4000)
ENGRAM_LAYER_CHARACTERS = _number("ENGRAM_LAYER_CHARACTERS", 40_000)
ENGRAM_LAYER_NOTES = _number("ENGRAM_LAYER_NOTES", 100)
