"""JSON values as YAML that people can grep and diff, and that reads the same as YAML 1.1 and 1.2.

Text is never folded, so a statement is one line. PyYAML's quick emitter would escape every emoji, and would leave
bare what only YAML 1.2 takes for a number.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

_UNPRINTABLE = re.compile("[^\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]")
_NEEDS_QUOTES = re.compile(r"^(?:y|n|yes|no|on|off|true|false|null)$|:\s|\s#|[:\s]$", re.IGNORECASE)
# YAML's limit for a key that stands before its colon is 1,024.
_LONGEST_KEY = 1000


def lines_of(value: dict[str, Any] | list[Any], indent: str = "") -> Iterator[str]:
    """A mapping or list that is not empty."""
    if isinstance(value, list):
        for item in value:
            first, *rest = lines_of(item, indent + "  ") if _is_block(item) else [_scalar(item)]
            yield from [f"{indent}- {first.lstrip(' ')}", *rest]
        return
    for name, inner in value.items():
        if len(key := _scalar(name)) > _LONGEST_KEY:
            yield f"{indent}? {key}"
            key = ""
        if _is_block(inner):
            yield f"{indent}{key}:"
            yield from lines_of(inner, indent + "  ")
        else:
            yield f"{indent}{key}: {_scalar(inner)}"


def _is_block(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _scalar(value: Any) -> str:
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # YAML 1.1 wants a point in every float.
    if not isinstance(value, str):
        return json.dumps(value)
    if value[:1].isalpha() and not _NEEDS_QUOTES.search(value) and not _UNPRINTABLE.search(value):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
