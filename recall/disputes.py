"""Until the owner decides a conflict, the newer memory ranks ahead of the one that it disputes."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.actor import Actor
from accounts.sql import fetch
from recall.ranking import Hit
from sharing.readable import readable


def newer_first(actor: Actor, hits: Sequence[Hit], *, add_missing: bool) -> list[Hit]:
    """With `add_missing`, a newer memory that the search did not find is brought in."""
    serials = [hit.serial for hit in hits]
    sql = "SELECT serial, disputed_by FROM memories_memory WHERE serial = ANY(%s::bigint[]) AND disputed_by <> '{}'"
    disputes: dict[int, list[int]] = dict(fetch(sql, [serials])) if hits else {}
    if not disputes:
        return list(hits)
    rivals = readable(actor).memories.filter(serial__in={rival for newer in disputes.values() for rival in newer})
    newest_first = list(rivals.order_by("-stated_at", "-serial").values_list("serial", flat=True))
    found = dict(zip(serials, hits, strict=True))
    ordered: dict[int, Hit] = {}
    for hit in hits:
        ahead = _all_rivals(hit.serial, disputes, set(newest_first))
        for serial in (serial for serial in newest_first if serial in ahead and (add_missing or serial in found)):
            ordered.setdefault(serial, replace(found.get(serial) or Hit(serial, 0, {}), score=hit.score))
        ordered.setdefault(hit.serial, hit)
    return list(ordered.values())


def _all_rivals(serial: int, disputes: dict[int, list[int]], readable_serials: set[int]) -> set[int]:
    rivals: set[int] = set()
    waiting = [serial]
    while waiting:
        more = readable_serials.intersection(disputes.get(waiting.pop(), ())) - rivals
        rivals |= more
        waiting += more
    return rivals
