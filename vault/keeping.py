"""Storing, renewing, pruning and purging. Each emits one event, which names the object by its id and never its CID."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from os import SEEK_END
from typing import IO
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import Invalid, Unavailable, found
from accounts.money import ZERO
from accounts.prices import storage_cost
from memories.cids import cid_of
from memories.erasure import forget_replies
from trail.events import operation
from vault import replicas, warnings
from vault.flushing import commit
from vault.layout import slot_of
from vault.models import Holding
from vault.policies import MOST_DAYS, Policy

PRUNE, PURGE = "vault.prune", "vault.purge"
# So that an index entry stays small. The latest are kept.
_MOST_ORIGINS = 1000
_TICK = timedelta(microseconds=1)


def locked(owner_id: UUID, cid: str) -> Holding:
    return found(Holding.objects.locked().present().filter(owner=owner_id, cid=cid).first(), "object")


def store(
    actor: Actor, content: IO[bytes], name: str, policy: Policy, origins: Iterable[UUID] = ()
) -> tuple[Holding, UUID]:
    """Returns the object and the event's id. For a CID that is held, this sets its policy and never cuts its lease."""
    cid, size = cid_of(content), _size_of(content)
    with operation(actor, "vault.store", size=size) as event:
        event.policy = asdict(policy)
        holding, now = _claim(actor.user_id, cid), timezone.now()
        paid = _worth(holding, replicas.wanted(holding), now)
        _adopt(holding, policy)
        holding.cid, holding.size, holding.name = cid, size, name
        holding.origins = list(dict.fromkeys([*holding.origins, *origins]))[-_MOST_ORIGINS:]
        _lease(holding, max(_end_of_lease(holding, now), now + timedelta(days=policy.ttl_days)))
        event.charge(max(_worth(holding, replicas.wanted(holding), now) - paid, ZERO))

        event.detail["written"] = replicas.mend(holding, content)[1]
        event.checks["replicas"] = holding.replicas >= replicas.wanted(holding)
        if not holding.replicas:
            raise Unavailable("None of the vault's stores could be written to. The server's log says why.")
        kept = min(holding.replicas, replicas.wanted(holding))
        event.refund(event.spend - max(_worth(holding, kept, now) - paid, ZERO))
        event.subject, event.detail["replicas"] = holding.id, holding.replicas
        commit(holding)
    return holding, event.id


def renew(actor: Actor, holding: Holding, days: int | None = None) -> UUID:
    """Add days to a locked object's lease. One that was pruned or has lapsed becomes active, counting from now."""
    days, now = days or holding.ttl_days, timezone.now()
    with operation(actor, "vault.renew", holding.id, days=days) as event:
        event.policy, was_active = asdict(holding.policy), holding.is_active
        until = _end_of_lease(holding, now) + timedelta(days=days)
        if until > now + timedelta(days=MOST_DAYS):
            raise Invalid(f"A lease ends within {MOST_DAYS} days from now.", field="ttl_days")
        event.charge(storage_cost(holding.size, replicas.wanted(holding), days))
        if not was_active or not holding.replicas:
            replicas.mend(holding)
            if not holding.replicas:
                raise replicas.lost()
        _lease(holding, until)
        commit(holding)
    return event.id


def prune(actor: Actor, holding: Holding) -> UUID:
    with operation(actor, PRUNE, holding.id) as event:
        event.policy = asdict(holding.policy)
        holding.status = Holding.Status.PRUNED
        warnings.withdraw(holding)
        commit(holding)
        event.detail["revision"] = holding.revision
    return event.id


def purge(actor: Actor, holding: Holding) -> UUID:
    """Another user's copy of the same bytes has files of its own, which stay."""
    with operation(actor, PURGE, holding.id) as event:
        event.policy = asdict(holding.policy)
        blank(holding)
        commit(holding)
        event.detail["revision"] = holding.revision
    return event.id


def blank(holding: Holding) -> None:
    """Leave of an object only what its index entry needs to say that it is gone."""
    forget_replies([holding.id, *holding.capabilities.values_list("id", flat=True)])
    holding.capabilities.all().delete()
    warnings.erase(holding)
    holding.status, holding.cid, holding.name, holding.origins = Holding.Status.PURGED, "", "", []
    holding.size = holding.replicas = 0


def _claim(owner_id: UUID, cid: str) -> Holding:
    """The locked row for this CID. A new one starts as purged, which is to say as holding nothing."""
    rows = Holding.objects.locked().filter(owner=owner_id)
    return rows.filter(cid=cid).first() or rows.get_or_create(owner_id=owner_id, slot=slot_of(owner_id, cid))[0]


def _adopt(holding: Holding, policy: Policy) -> None:
    holding.priority, holding.replication, holding.ttl_days = policy.priority, policy.replication, policy.ttl_days
    holding.encrypt, holding.encrypted = policy.encrypt, holding.encrypted or policy.encrypt
    holding.flushed = False


def _lease(holding: Holding, until: datetime) -> None:
    warnings.withdraw(holding)
    holding.status, holding.expires_at = Holding.Status.ACTIVE, until
    warnings.schedule(holding)


def _end_of_lease(holding: Holding, now: datetime) -> datetime:
    return max(holding.expires_at, now) if holding.status == Holding.Status.ACTIVE else now


def _worth(holding: Holding, count: int, now: datetime) -> Decimal:
    """The price of this many replicas for the rest of the lease."""
    days = Fraction((_end_of_lease(holding, now) - now) // _TICK, timedelta(days=1) // _TICK)
    return storage_cost(holding.size, count, days)


def _size_of(content: IO[bytes]) -> int:
    content.seek(0, SEEK_END)
    return content.tell()
