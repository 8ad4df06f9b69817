"""Making the stores agree with a row, once that row has committed. What fails here stays due for the beat task."""

from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db import transaction

from accounts.tenancy import tenant
from vault.index import write_entry
from vault.layout import pending_name, replica_name
from vault.models import Holding
from vault.stores.store import Store, StoreDown, stores


def commit(holding: Holding) -> None:
    """Save a change to a locked object. The stores hear of it after the commit, and before the reply."""
    holding.revise()
    holding.save()
    transaction.on_commit(partial(_flush_alone, holding.organization_id, holding.id), robust=True)


def flush(holding: Holding) -> None:
    told = 0
    for store in stores():
        with suppress(StoreDown):
            entry = write_entry(store, holding)
            # A row from a backup does not know which files a later entry needs.
            if entry.revision == holding.revision or entry.status == Holding.Status.PURGED:
                _remove_leftovers(store, holding)
            told += 1
    # A store that is down at a routine check has already heard of this revision.
    holding.flushed |= told == len(stores())
    if holding.flushed and holding.status == Holding.Status.PURGED:
        holding.delete()
    else:
        holding.save()


def _flush_alone(organization_id: int, holding_id: UUID) -> None:
    with tenant(organization_id):
        if holding := Holding.objects.locked().filter(id=holding_id, flushed=False).first():
            flush(holding)


def _remove_leftovers(store: Store, holding: Holding) -> None:
    is_purged = holding.status == Holding.Status.PURGED
    if is_purged:
        store.delete(replica_name(holding, encrypted=True))
    if is_purged or holding.encrypted:
        store.delete(replica_name(holding, encrypted=False))
    store.delete(pending_name(holding))
