"""Moving audit rows from the queue into the log. A batch, its leaves and its checkpoint commit together."""

from uuid import UUID

from django.utils import timezone

from accounts.models import Unsealed
from accounts.sql import fetch, take_turns
from accounts.tenancy import current_organization_id
from trail import log, proofs
from trail.entries import entries_for, timestamp
from trail.keys import signing_key
from trail.merkle import Frontier
from trail.models import Checkpoint, Leaf

BATCH = 2000

_APPEND = """
    INSERT INTO trail_leaf (organization_id, position, event, hashes)
    SELECT %s::bigint, %s::bigint + number - 1, event, hashes
    FROM unnest(%s::uuid[], %s::bytea[]) WITH ORDINALITY AS leaves (event, hashes, number)
"""


def seal_batch() -> bool:
    """Seal some of the current organization's waiting rows, and say whether more may wait."""
    if not Unsealed.objects.exists():
        return False
    organization_id = current_organization_id()
    assert organization_id
    take_turns("seal", str(organization_id))
    frontier, last_event = _end_of_log()
    if ids := _take_waiting(last_event):
        start, entries = frontier.size, entries_for(ids)
        # A row that went while it waited gets a leaf too, so that its removal shows.
        hashes = [b"".join(frontier.append(proofs.hash_of(entries.get(id) or {"id": str(id)}))) for id in ids]
        fetch(_APPEND, [organization_id, start, ids, hashes])
        _sign(organization_id, frontier)
    return len(ids) == BATCH


def _end_of_log() -> tuple[Frontier, UUID]:
    """Raises `Unproven` for a log that was tampered with, which a new signature would otherwise make good."""
    checkpoint = log.latest_checkpoint()
    position, event = Leaf.objects.order_by("position").values_list("position", "event").last() or (-1, UUID(int=0))
    if position + 1 != (checkpoint.size if checkpoint else 0):
        raise proofs.Unproven("The log does not end where its last checkpoint says.")
    frontier = log.frontier_at(position + 1)
    if checkpoint:
        log.vouch_for(checkpoint, frontier.root)
    return frontier, event


def _take_waiting(last_event: UUID) -> list[UUID]:
    waiting = Unsealed.objects.order_by("event").values_list("event", flat=True)
    # Going on from the last id spares each batch of a backlog the walk over all that those before it deleted.
    ids = list(waiting.filter(event__gt=last_event)[:BATCH])
    ids += waiting.filter(event__lte=last_event)[: BATCH - len(ids)]
    Unsealed.objects.filter(event__in=ids).delete()
    return ids


def _sign(organization_id: int, frontier: Frontier) -> None:
    now, size, root = timezone.now(), frontier.size, frontier.root
    signed = proofs.Checkpoint.signed(signing_key(), log=organization_id, size=size, root=root, at=timestamp(now))
    Checkpoint.objects.create(
        size=size, root=root, at=now, signer=signed.signer, signature=bytes.fromhex(signed.signature)
    )
