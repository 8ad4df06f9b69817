"""How a call to the model fails. A message completes "The language model failed: ..." and quotes nothing."""


class Fault(Exception):
    is_worth_retrying = True
    # Whether the next call would fail too, whatever it asked.
    is_outage = False
    # The seconds that the endpoint asked us to stay away.
    wait = 0.0


class Unreachable(Fault):
    is_outage = True

    def __init__(self, reason: str, *, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class Malformed(Fault):
    pass


class Refused(Fault):
    is_worth_retrying = False

    def __init__(self, reason: str, *, is_outage: bool = False) -> None:
        super().__init__(reason)
        self.is_outage = is_outage


class Ungrounded(Malformed):
    """The reply has the right form, and says what its source does not."""
