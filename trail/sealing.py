"""Moving audit rows from the queue into the log. A batch, its leaves and its checkpoint commit together."""

from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from accounts.models import AuditEvent, Unsealed
from accounts.sql import fetch, take_turns
from accounts.sweeps import SECONDS_PER_IDLE_VISIT
from accounts.tenancy import current_organization_id, tenant
from accounts.users import organization_ids
from trail import log, proofs
from trail.entries import entries_for, leaf_of, timestamp
from trail.keys import signing_key
from trail.merkle import Frontier

BATCH = 2000
OVERDUE_AFTER = timedelta(minutes=5)

_FIRST_ID = UUID(int=0)
_ANY_WAITS = "SELECT 1 FROM accounts_unsealed LIMIT 1"
_LAST_LEAF = "SELECT position, event FROM trail_leaf ORDER BY position DESC LIMIT 1"
# A range, because the plan for a list of rows, if made while the queue was empty, reads the whole queue for each batch.
_TAKE = """
    WITH batch AS (SELECT event FROM accounts_unsealed WHERE event > %(after)s ORDER BY event LIMIT %(most)s)
    DELETE FROM accounts_unsealed
    WHERE event > %(after)s AND event <= (SELECT event FROM batch ORDER BY event DESC LIMIT 1)
    RETURNING event::text
"""
_APPEND = """
    INSERT INTO trail_leaf (organization_id, position, event, hashes)
    SELECT %s::bigint, %s::bigint + number - 1, event::uuid, decode(hashes, 'hex')
    FROM unnest(string_to_array(%s, ','), string_to_array(%s, ',')) WITH ORDINALITY AS leaves (event, hashes, number)
"""
_SIGNED = """
    INSERT INTO trail_checkpoint (organization_id, size, root, at, signer, signature) VALUES (%s, %s, %s, %s, %s, %s)
"""


def seal_batch() -> bool:
    """Seal some of the current organization's waiting rows, and say whether more may wait."""
    if not fetch(_ANY_WAITS):
        return False
    organization_id = current_organization_id()
    assert organization_id
    take_turns("seal", str(organization_id))
    frontier, last_event = _end_of_log()
    # Going on from the last id spares each batch of a backlog the walk over all that those before it deleted.
    ids = _take(last_event, BATCH)
    ids += _take(_FIRST_ID, BATCH - len(ids))
    if ids:
        start, entries = frontier.size, entries_for(ids)
        # A row that went while it waited gets a leaf too, so that its removal shows.
        hashes = [b"".join(frontier.append(leaf_of(entries.get(id) or {"id": id}))).hex() for id in ids]
        fetch(_APPEND, [organization_id, start, ",".join(ids), ",".join(hashes)])
        _sign(organization_id, frontier)
    return len(ids) == BATCH


def stalled_organizations(running_since: datetime) -> list[int]:
    """Those with an event that is overdue. The time before `running_since` is no delay, since nothing could seal."""
    everyone = organization_ids()
    # The task takes idle organizations in turn.
    overdue = timezone.now() - OVERDUE_AFTER - timedelta(seconds=SECONDS_PER_IDLE_VISIT * len(everyone))
    return [each for each in everyone if running_since < overdue and _waits_since(each, overdue)]


def _waits_since(organization_id: int, moment: datetime) -> bool:
    with tenant(organization_id):
        oldest = Unsealed.objects.order_by("event").values("event")[:1]
        return AuditEvent.objects.filter(id__in=oldest, at__lt=moment).exists()


def _end_of_log() -> tuple[Frontier, UUID]:
    """Raises `Unproven` for a log that was tampered with, which a new signature would otherwise make good."""
    checkpoint = log.latest_checkpoint()
    [(position, event)] = fetch(_LAST_LEAF) or [(-1, _FIRST_ID)]
    if position + 1 != (checkpoint.size if checkpoint else 0):
        raise proofs.Unproven("The log does not end where its last checkpoint says.")
    frontier = log.frontier_at(position + 1)
    if checkpoint:
        log.vouch_for(checkpoint, frontier.root)
    return frontier, event


def _take(after: UUID, most: int) -> list[str]:
    return sorted(event for (event,) in fetch(_TAKE, {"after": after, "most": most}))


def _sign(organization_id: int, frontier: Frontier) -> None:
    now, size, root = timezone.now(), frontier.size, frontier.root
    signed = proofs.Checkpoint.signed(signing_key(), log=organization_id, size=size, root=root, at=timestamp(now))
    fetch(_SIGNED, [organization_id, size, root, now, signed.signer, bytes.fromhex(signed.signature)])
