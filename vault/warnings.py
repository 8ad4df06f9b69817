"""Telling an owner, in their inbox, that a lease is about to end. Accepting the item renews it."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Place
from memories.erasure import forget_replies
from suggestions.erasure import tidy_entries
from suggestions.filing import nominate
from suggestions.models import Item, Recap
from trail.events import Operation
from vault.models import Holding

ACTION = "renew"
# A short lease is warned of in its last quarter.
_SHARE_OF_LEASE = 0.25


def schedule(holding: Holding) -> None:
    notice = (holding.expires_at - timezone.now()) * _SHARE_OF_LEASE
    holding.warn_at = holding.expires_at - min(notice, timedelta(days=settings.ENGRAM_VAULT_WARNING_DAYS))


def warn(holding: Holding) -> None:
    ends = holding.expires_at.isoformat()
    shown = {"names": [holding.name], "cid": holding.cid, "expires_at": ends, "ttl_days": holding.ttl_days}
    item = Item(action=ACTION, options={"holding": str(holding.id), "shown": shown})
    nominate(holding.owner_id, Recap.Kind.HEALTH, [item], Place(), title="Vault leases that end soon", group="vault")
    Operation(holding.owner_id, "vault.warn", holding.id, detail={"expires_at": ends}).emit()
    holding.warn_at = None


def withdraw(holding: Holding) -> None:
    """A warning that still waits needs no answer now."""
    waiting = _about(holding).filter(status=Item.Status.PENDING)
    if entries := set(waiting.values_list("recap", flat=True)):
        waiting.update(status=Item.Status.MOOT)
        tidy_entries(entries)


def erase(holding: Holding) -> None:
    if items := dict(_about(holding).values_list("id", "recap")):
        Item.objects.filter(id__in=items).delete()
        forget_replies(list(items))
        tidy_entries(set(items.values()))


def _about(holding: Holding) -> QuerySet[Item]:
    own = Item.objects.filter(recap__recipient=holding.owner_id, recap__group="vault")
    return own.filter(options__holding=str(holding.id))
