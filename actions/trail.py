"""Your events as JSON Lines, their receipts, and the proofs of the log that they are sealed in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

import orjson
from django.conf import settings
from django.db.models import Max, Q, QuerySet

from accounts.actor import Ability, Actor
from accounts.errors import Conflict, found
from accounts.ids import require_id
from accounts.models import AuditEvent, Unsealed
from accounts.users import agents_under
from actions.agents import find_agent
from actions.base import Download, Reply, action
from trail import checking, log, proofs
from trail.entries import timestamp
from trail.events import STRUCTURE, Outcome
from trail.keys import installation_did
from trail.models import Anchor, Leaf
from trail.sealing import seal_batch

_BATCH = 1000
_MOST_FAULTS = 100
# For an event that is no operation of the vault or the language model: it was done, and was free.
_PLAIN: dict[str, Any] = {
    "policy": {},
    "checks": {},
    "outcome": Outcome.DONE,
    "reason": None,
    "spend": "0",
    "running_total": None,
}


class Trail(Reply):
    log: int
    signer: str
    checkpoint: proofs.Checkpoint | None


class EventReceipt(proofs.Receipt, Reply):
    pass


class ConsistencyProof(proofs.Consistency, Reply):
    pass


class TrailCheck(Reply):
    # How many events are sealed, and how many still wait.
    size: int
    waiting: int
    faults: list[str]
    # The `start` of the next stretch. The log is sound once a reply has neither faults nor this.
    next: int | None


@action(Ability.RECALL, writes=False)
def get_trail(actor: Actor) -> Trail:
    """The installation's signer, and the latest checkpoint of your organization's log."""
    actor.require_unbound()
    return Trail(log=actor.organization_id, signer=installation_did(), checkpoint=log.latest_checkpoint())


@action(Ability.RECALL, writes=False)
def export_events(
    actor: Actor,
    *,
    agent: str | None = None,
    type: str | None = None,
    since: datetime | None = None,
    after: UUID | None = None,
    limit: int | None = None,
) -> Download:
    """Your events, or those of an agent of yours, as JSON Lines with the oldest first."""
    actor.require_unbound()
    events = AuditEvent.objects.filter(actor=find_agent(actor, agent).id if agent else actor.user_id)
    if type:
        events = events.filter(Q(verb=type.lower()) | Q(verb__startswith=f"{type.lower()}."))
    if since:
        events = events.filter(at__gte=since)
    lines = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the response closes it)
    for event in islice(_structured(events, after), limit):
        lines.write(orjson.dumps(event, option=orjson.OPT_APPEND_NEWLINE))
    lines.seek(0)
    return Download(lines, "events.jsonl", "application/jsonl")


@action(Ability.RECALL, writes=False)
def get_receipt(actor: Actor, *, id: str) -> EventReceipt:
    """Proof of an event of yours, or of an agent of yours, that `engram verify` checks with no server."""
    actor.require_unbound()
    mine = Q(actor=actor.user_id) | Q(actor__in=agents_under(actor.user_id))
    event = found(AuditEvent.objects.filter(mine, id=require_id(id, "event")).first(), "event")
    with _soundly():
        if Unsealed.objects.filter(event=event.id).exists():
            seal_batch()
        receipt = log.receipt_for(event.id)
    if receipt is None:
        raise Conflict("This event is not sealed yet. Ask again in a minute.", code="not_sealed")
    return EventReceipt(**dict(receipt))


@action(Ability.RECALL, writes=False)
def prove_consistency(actor: Actor, *, since: int, until: int | None = None) -> ConsistencyProof:
    """Proof that the log has only grown since it had `since` events, up to the latest checkpoint or that at `until`."""
    actor.require_unbound()
    checkpoint = found(log.checkpoint_at(until), "checkpoint") if until else log.latest_checkpoint()
    if checkpoint is None or checkpoint.size < since:
        size = checkpoint.size if checkpoint else 0
        raise Conflict(f"The log has {size} events there, which is fewer than {since}.", code="log_too_short")
    with _soundly():
        return ConsistencyProof(**dict(log.consistency(since, checkpoint)))


@action(Ability.RECALL, writes=False)
def check_trail(actor: Actor, *, start: int = 0) -> TrailCheck:
    """As an admin, compare a stretch of the organization's audit rows with what was sealed. It shows none of them."""
    actor.require_admin()
    checkpoint = log.latest_checkpoint()
    size = checkpoint.size if checkpoint else 0
    stop = min(start + checking.STRETCH, size)
    faults = list(islice(checking.faults_in(range(min(start, stop), stop)), _MOST_FAULTS))
    if stop == size:
        faults += checking.faults_outside()
    return TrailCheck(size=size, waiting=Unsealed.objects.count(), faults=faults, next=stop if stop < size else None)


@contextmanager
def _soundly() -> Iterator[None]:
    try:
        yield
    except proofs.Unproven as fault:
        raise Conflict(f"The audit trail does not verify. {fault}", code="trail_damaged") from None


def _structured(events: QuerySet[AuditEvent], after: UUID | None) -> Iterator[dict[str, Any]]:
    anchored = Anchor.objects.exclude(block=None).aggregate(size=Max("size"))["size"] or 0
    while rows := list((events.filter(id__gt=after) if after else events).order_by("id")[:_BATCH]):
        yield from _with_attestations(rows, anchored)
        after = rows[-1].id


def _with_attestations(rows: Sequence[AuditEvent], anchored: int) -> Iterator[dict[str, Any]]:
    positions = dict(Leaf.objects.filter(event__in=[row.id for row in rows]).values_list("event", "position"))
    for row in rows:
        position = positions.get(row.id)
        status = "pending" if position is None else "anchored" if position < anchored else "sealed"
        yield {
            "id": row.id,
            "at": timestamp(row.at),
            "type": row.verb,
            "actor": row.actor_id,
            "token_label": row.token_label,
            "subject": row.subject,
            **_PLAIN | row.detail.pop(STRUCTURE, {}),
            "detail": row.detail,
            "attestation": {"status": status, "position": position},
        }
