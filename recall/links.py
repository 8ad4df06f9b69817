"""What the links between memories do to a ranking."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.actor import Actor
from accounts.sql import fetch
from recall.ranking import Hit
from sharing.readable import readable

_LINKS = """
    SELECT serial, disputed_by, CASE WHEN owner_id = %s THEN promoted_to END FROM memories_memory
    WHERE serial = ANY(%s::bigint[])"""


def follow_links(actor: Actor, hits: Sequence[Hit], *, add_missing: bool) -> list[Hit]:
    """A newer memory goes ahead of one that it disputes, and a promoted one stands in for its originals.

    With `add_missing`, a linked memory that the search did not find is brought in.
    """
    with_links = [hit.serial for hit in hits if hit.is_linked]
    if not with_links:
        return list(hits)
    found, links = {hit.serial: hit for hit in hits}, fetch(_LINKS, [actor.user_id, with_links])
    disputes, homes = {row[0]: row[1] for row in links}, {row[0]: row[2] for row in links if row[2]}
    linked = readable(actor).memories.filter(serial__in={*homes.values(), *(s for row in links for s in row[1])})
    newest_first = linked.order_by("-stated_at", "-serial").values_list("serial", flat=True)
    usable = [serial for serial in newest_first if add_missing or serial in found]
    ordered: dict[int, Hit] = {}
    for hit in hits:
        rivals = _all_rivals(hit.serial, disputes, set(usable))
        itself = homes[hit.serial] if homes.get(hit.serial) in usable else hit.serial
        for serial in [*(serial for serial in usable if serial in rivals), itself]:
            ordered.setdefault(serial, replace(found.get(serial) or Hit(serial, 0, {}), score=hit.score))
    return list(ordered.values())


def _all_rivals(serial: int, disputes: dict[int, list[int]], usable: set[int]) -> set[int]:
    rivals: set[int] = set()
    waiting = [serial]
    while waiting:
        more = usable.intersection(disputes.get(waiting.pop(), ())) - rivals
        rivals |= more
        waiting += more
    return rivals
