"""Log lines that hold no memory text and no secret."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

_SECRET = re.compile(r"egm_\w+")


class DiscreetFormatter(logging.Formatter):
    """Logs where an exception came from but not its message, which may quote a memory, and masks secrets."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        record.msg, record.args = _without_quotations(record), None
        return _SECRET.sub("egm_***", self.lay_out(record))

    def lay_out(self, record: logging.LogRecord) -> str:
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines, error = [], ei[1]
        while error:
            kind = f"{type(error).__module__}.{type(error).__qualname__} {getattr(error, 'sqlstate', None) or ''}"
            lines += [*traceback.format_tb(error.__traceback__), f"{kind.strip()}\n"]
            error = error.__cause__
        return "".join(lines).rstrip()


class JsonFormatter(DiscreetFormatter):
    """The same as one JSON object a line, with whatever a record brings as `fields`."""

    def lay_out(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        return json.dumps(line | ({"traceback": self.formatException(record.exc_info)} if record.exc_info else {}))


def _without_quotations(record: logging.LogRecord) -> str:
    """The message, but for those of libraries that repeat what they were given."""
    if record.name == "celery.app.trace" and record.exc_info:
        return f"A task failed: {getattr(record, 'data', {}).get('name', '')}"
    if record.name == "django.request":
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        return f"A request to /{match.route if match else ''} got {getattr(record, 'status_code', 'an error')}"
    if record.name.partition(".")[0] == "mcp":
        return f"The MCP library reported a problem at {record.module}:{record.lineno}"
    return record.getMessage()
