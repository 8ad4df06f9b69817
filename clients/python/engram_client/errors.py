"""What a call raises."""

import json
from collections.abc import Mapping

from engram_client.messages import Response


class EngramError(Exception):
    pass


class Unreachable(EngramError):
    """No reply came. Unless `never_sent`, a write may have happened."""

    def __init__(self, reason: str, never_sent: bool = False) -> None:
        super().__init__(reason)
        self.never_sent = never_sent


class StillPending(EngramError):
    """A source was not derived in the time allowed. It is kept, and the server goes on with it."""


class Problem(EngramError):
    """An RFC 9457 problem document. `code` is stable, and `errors` says what is wrong with each field."""

    def __init__(
        self, detail: str, status: int = 400, code: str = "invalid", errors: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(detail)
        self.detail, self.status, self.code, self.errors = detail, status, code, dict(errors or {})


class Invalid(Problem):
    pass


class Unauthenticated(Problem):
    pass


class Forbidden(Problem):
    pass


class NotFound(Problem):
    """Absent, or not the caller's to read: the server does not say which."""


class Conflict(Problem):
    pass


class Throttled(Problem):
    pass


_BY_STATUS = {400: Invalid, 401: Unauthenticated, 403: Forbidden, 404: NotFound, 409: Conflict, 429: Throttled}


def problem_in(response: Response) -> Problem:
    try:
        document = json.loads(response.body)
        kind = _BY_STATUS.get(response.status, Problem)
        return kind(document["detail"], response.status, document["code"], document.get("errors"))
    except (ValueError, TypeError, KeyError):
        return foreign_reply(response)


def foreign_reply(response: Response) -> Problem:
    """For what a proxy, or some other server at that address, answered."""
    location = response.headers.get("location")
    advice = f"It redirects to {location}: use that server's URL." if location else "Check the URL."
    detail = f"The reply (HTTP {response.status}) is not from Engram's API. {advice}"
    return Problem(detail, response.status, "foreign_reply")
