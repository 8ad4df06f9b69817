"""What the beat task does: end leases, warn of them, verify and repair, and finish what a crash left half done."""

import logging
import re
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import tenant
from trail.events import Operation
from vault import replicas, warnings
from vault.flushing import flush
from vault.index import read_entry
from vault.layout import PENDING, SLOT
from vault.models import RETRY_AFTER, Holding
from vault.stores.store import Store, StoreDown, stores
from vault.streams import Damaged

logger = logging.getLogger(__name__)

_NOTE = re.compile(r"([0-9]{1,18})\.([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\." + f"({SLOT})")


def tend_next() -> bool:
    """See to the object that has been due longest, if there is one."""
    now = timezone.now()
    holding = Holding.objects.locked(skip_locked=True).filter(due_at__lte=now).order_by("due_at").first()
    if holding is None:
        return False
    try:
        with transaction.atomic():
            _tend(holding)
    except Exception:
        # To the back of the queue, or one object would keep all the others from their turn.
        logger.exception("The vault could not see to object %s", holding.id)
        Holding.objects.filter(id=holding.id).update(due_at=timezone.now() + RETRY_AFTER)
    return True


def _tend(holding: Holding) -> None:
    now = timezone.now()
    if holding.status == Holding.Status.ACTIVE and not holding.is_active:
        # No new revision: the entry says when its lease ends, and a row from a backup must not overrule a renewal.
        holding.status = Holding.Status.LAPSED
        warnings.withdraw(holding)
        Operation(holding.owner_id, "vault.lapse", holding.id).emit()
    if holding.is_active and holding.warn_at and holding.warn_at <= now:
        warnings.warn(holding)
    if holding.is_active and holding.check_at <= now:
        replicas.check(holding)
    flush(holding)


def clear_abandoned() -> None:
    """Remove the files of stores that crashed or were rolled back. Only a note in a store leads to any."""
    notes: dict[str, None] = {}
    for store in stores():
        with suppress(StoreDown):
            notes |= dict.fromkeys(store.names_in(PENDING))
    for match in filter(None, map(_NOTE.fullmatch, notes)):
        with suppress(StoreDown), tenant(int(match[1])):
            _clear(UUID(match[2]), match[3])


def _clear(owner_id: UUID, slot: str) -> None:
    # Another installation may share the store.
    if not User.objects.filter(id=owner_id).exists():
        return
    # This waits for a store that is still under way. A new row starts as purged, so flushing it removes the files.
    holding, is_new = Holding.objects.locked().get_or_create(owner_id=owner_id, slot=slot)
    if is_new and any(_is_indexed(store, holding) for store in stores()):
        holding.delete()  # Its row was lost, and `recover` will want the files.
    else:
        flush(holding)


def _is_indexed(store: Store, holding: Holding) -> bool:
    try:
        return read_entry(store, holding.owner_id, holding.slot).status != Holding.Status.PURGED
    except FileNotFoundError:
        return False
    except Damaged:
        return True
