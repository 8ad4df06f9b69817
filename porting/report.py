"""An import's report: one line for each reason, with a count and the first places where it applied."""

from typing import Any

from porting.records import Remark

MOST_PLACES = 10
_MOST_LINES = 100


def add_remark(lines: list[dict[str, Any]], remark: Remark) -> None:
    line = _line_for(lines, remark.kind, remark.reason)
    line["count"] += remark.count
    if remark.where and remark.where not in line["where"] and len(line["where"]) < MOST_PLACES:
        line["where"].append(remark.where)


def _line_for(lines: list[dict[str, Any]], kind: str, reason: str) -> dict[str, Any]:
    for wanted in (reason, "Other reasons.") if len(lines) >= _MOST_LINES else (reason,):
        if known := next((line for line in lines if (line["kind"], line["reason"]) == (kind, wanted)), None):
            return known
    lines.append({"kind": kind, "reason": wanted, "count": 0, "where": []})
    return lines[-1]
