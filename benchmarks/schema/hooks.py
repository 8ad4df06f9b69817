"""Runs in Schemathesis's environment. Most cases get real ids and names, so that they reach past the 404."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import schemathesis

REAL_SHARE = 0.75
FURNISHED = json.loads(Path("furnished.json").read_text())

_chance = random.Random(0)
_sent: Counter[str] = Counter()


@schemathesis.hook
def before_call(context: Any, case: Any, kwargs: dict[str, Any]) -> None:
    label = case.operation.label
    own = FURNISHED["operations"].get(label, {})
    _sent[label] += 1
    is_first = _sent[label] == 1
    is_real = is_first or _chance.random() < REAL_SHARE
    if is_real:
        _make_real(case, own)
    if is_first and "works" in own:
        _make_plain(case, own["works"])
    case.headers = {**(case.headers or {}), **FURNISHED["headers"], **(own.get("headers", {}) if is_real else {})}


def _make_plain(case: Any, works: dict[str, Any]) -> None:
    """An operation's first request is one that works, where generated values hardly ever would."""
    case.method, case.headers, case.query = case.operation.method.upper(), {}, {}
    if case.method in ("GET", "DELETE"):
        case.query = works
    else:
        case.body, case.media_type = works, "multipart/form-data" if "file" in works else "application/json"


def _make_real(case: Any, own: dict[str, Any]) -> None:
    for header in ("Engram-Project", "Engram-Context", "Engram-Subject"):
        (case.headers or {}).pop(header, None)
    if "id" in own:
        case.path_parameters = {"id": own["id"]}
    values = FURNISHED["fields"] | own.get("fields", {})
    case.query, case.body = _with(values, case.query), _with(values, case.body)


def _with(values: dict[str, Any], given: Any) -> Any:
    """A field that refers to something gets its real value, or is left out if that is None."""
    if isinstance(given, list):
        return [_with(values, item) for item in given]
    if not isinstance(given, dict):
        return given
    kept = (name for name in given if values.get(name, "") is not None)
    return {name: values[name] if name in values else _with(values, given[name]) for name in kept}


@schemathesis.hook
def after_call(context: Any, case: Any, response: Any) -> None:
    with Path("answers.jsonl").open("a") as answers:
        print(json.dumps([case.operation.label, response.status_code]), file=answers)
