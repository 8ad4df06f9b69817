"""Why a request was turned down. Messages are shown to the caller, so they never quote what it may not read."""

from typing import TypeVar

Row = TypeVar("Row")


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, detail: str, *, code: str | None = None, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field
        self.code = code or self.code


class Invalid(Refusal):
    pass


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Raised alike for what is absent and for what the caller may not read."""

    status = 404
    code = "not_found"

    def __init__(self, kind: str, advice: str = "") -> None:
        super().__init__(f"No such {kind}. {advice}".strip())


class WrongMethod(Refusal):
    status = 405
    code = "wrong_method"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Throttled(Refusal):
    status = 429
    code = "throttled"


class Failure(Refusal):
    """The server's fault. The cause goes to the log alone."""

    status = 500
    code = "server_error"

    def __init__(self) -> None:
        super().__init__("Something went wrong on the server, and nothing was changed. Its log has the details.")


class Unavailable(Refusal):
    status = 503
    code = "unavailable"


def found(row: Row | None, kind: str) -> Row:
    if row is None:
        raise NotFound(kind)
    return row
