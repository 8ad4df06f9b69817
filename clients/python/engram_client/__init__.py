"""A client for the Engram memory server. Replies are the API's JSON, typed in `engram_client.replies`."""

from engram_client.clients import AsyncEngram, Engram
from engram_client.errors import (
    Conflict,
    EngramError,
    Forbidden,
    Invalid,
    NotFound,
    Problem,
    StillPending,
    Throttled,
    Unauthenticated,
    Unreachable,
)

__all__ = [
    "AsyncEngram",
    "Conflict",
    "Engram",
    "EngramError",
    "Forbidden",
    "Invalid",
    "NotFound",
    "Problem",
    "StillPending",
    "Throttled",
    "Unauthenticated",
    "Unreachable",
]
