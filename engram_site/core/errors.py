class CoreError(Exception):
    """The core cannot do what was asked. The message tells the operator why, and what to do."""
