"""Checking the log against the audit rows themselves, a stretch at a time.

A stretch starts from stored hashes that the stretches before it have checked.
"""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce

from accounts.models import AuditEvent, Unsealed
from trail import log
from trail.entries import entries_for, leaf_of
from trail.merkle import HASH_BYTES, Frontier
from trail.models import Checkpoint, Leaf
from trail.proofs import Unproven

STRETCH = 10_000


def faults_in(positions: range) -> Iterator[str]:
    try:
        frontier = log.frontier_at(positions.start)
        yield from _changed_rows(positions, frontier)
    except Unproven as fault:  # Nothing after it can be judged.
        yield str(fault)


def faults_outside() -> Iterator[str]:
    """What no checkpoint accounts for. Each is one statement, and so unaffected by sealing that goes on meanwhile."""
    signed = Coalesce(Subquery(Checkpoint.objects.order_by("-size").values("size")[:1]), 0)
    if Leaf.objects.filter(position__gte=signed).exists():
        yield "The log goes on past its last checkpoint: one has been removed, or entries have been added."
    known = [~Exists(model.objects.filter(event=OuterRef("id"))) for model in (Leaf, Unsealed)]
    for event_id in AuditEvent.objects.filter(*known).values_list("id", flat=True)[:100]:
        yield f"Event {event_id} is neither in the log nor waiting for it."


def _changed_rows(positions: range, frontier: Frontier) -> Iterator[str]:
    rows = Leaf.objects.filter(position__gte=positions.start, position__lt=positions.stop)
    leaves = {
        position: (str(event), bytes(hashes))
        for position, event, hashes in rows.values_list("position", "event", "hashes")
    }
    entries = entries_for([event for event, _ in leaves.values()])
    signed = {row.size: row for row in Checkpoint.objects.filter(size__gt=positions.start, size__lte=positions.stop)}
    for position in positions:
        if position not in leaves:
            raise Unproven(f"The log's entry {position} has been removed.")
        event, hashes = leaves[position]
        if event not in entries:
            yield f"Event {event}, at position {position}, has been removed."
        elif leaf_of(entries[event]) != hashes[:HASH_BYTES]:
            yield f"Event {event}, at position {position}, has been changed."
        if b"".join(frontier.append(hashes[:HASH_BYTES])) != hashes:
            raise Unproven(f"The log's hashes have been changed, at or before position {position}.")
        if frontier.size in signed:
            log.vouch_for(log.published(signed[frontier.size]), frontier.root)
