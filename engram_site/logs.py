import logging
import re
import traceback
from typing import Any

_SECRET = re.compile(r"egm_\w+")


class DiscreetFormatter(logging.Formatter):
    """Logs where an exception came from but not its message, which may quote a memory, and masks secrets."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        if record.name == "celery.app.trace" and record.exc_info:
            record.msg, record.args = "A task failed", None  # Celery's own line repeats the message.
        return _SECRET.sub("egm_***", super().format(record))

    def formatException(self, ei: Any) -> str:
        lines, error = [], ei[1]
        while error:
            kind = f"{type(error).__module__}.{type(error).__qualname__} {getattr(error, 'sqlstate', None) or ''}"
            lines += [*traceback.format_tb(error.__traceback__), f"{kind.strip()}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()
