"""Rebuilding a user's rows from the signed index in the stores."""

from collections import Counter, defaultdict
from contextlib import suppress
from uuid import UUID

from django.utils import timezone

from accounts.errors import Unavailable
from accounts.models import AuditEvent, User
from trail.events import STRUCTURE, Outcome
from vault import keeping, replicas, warnings
from vault.index import Entry, read_entry
from vault.layout import index_folder
from vault.models import Holding
from vault.stores.store import Store, StoreDown, stores
from vault.streams import Damaged

_ENDINGS = {keeping.PRUNE: Holding.Status.PRUNED, keeping.PURGE: Holding.Status.PURGED}
COUNTS = ("restored", "inactive", "unchanged", "without_replica", "forged")


def recover(owner: User) -> dict[str, int]:
    """Returns each of `COUNTS`. It adds and updates rows, and takes none back to an earlier state."""
    try:
        return _recover(owner)
    except StoreDown:
        # It may be the only one that heard of a prune.
        raise Unavailable("A store cannot be reached, and recovery needs all. The server's log names it.") from None


def _recover(owner: User) -> dict[str, int]:
    counts, endings = Counter(dict.fromkeys(COUNTS, 0)), _endings(owner)
    for slot, holders in sorted(_listed(owner.id).items()):
        entries = []
        for store in holders:
            try:
                with suppress(FileNotFoundError):
                    entries.append(read_entry(store, owner.id, slot))
            except Damaged:
                counts["forged"] += 1
        if entries:
            latest = max(entries, key=lambda entry: entry.revision)
            counts.update(_restore(owner.id, slot, _with_ending(latest, endings)))
    return dict(counts)


def _listed(owner_id: UUID) -> dict[str, list[Store]]:
    holders = defaultdict(list)
    for store in stores():
        for slot in store.names_in(index_folder(owner_id)):
            holders[slot].append(store)
    return holders


def _endings(owner: User) -> dict[UUID | None, tuple[int, str]]:
    """The revision and status of each object's last prune or purge, as the audit trail has it."""
    done = AuditEvent.objects.filter(actor__in=[owner.id, *owner.lineage], verb__in=_ENDINGS).filter(
        **{f"detail__{STRUCTURE}__outcome": Outcome.DONE.value}
    )
    rows = sorted(done.values_list("detail__revision", "subject", "verb"))
    return {subject: (revision, _ENDINGS[verb]) for revision, subject, verb in rows}


def _with_ending(entry: Entry, endings: dict[UUID | None, tuple[int, str]]) -> Entry:
    """An old entry that was put back has a good signature."""
    revision, status = endings.get(entry.id, (0, ""))
    return entry.model_copy(update={"revision": revision, "status": status}) if revision > entry.revision else entry


def _restore(owner_id: UUID, slot: str, entry: Entry) -> list[str]:
    """Returns the counts that it adds to."""
    rows = Holding.objects.locked()
    holding, is_new = rows.get_or_create(owner_id=owner_id, slot=slot, defaults={"id": entry.id})
    if holding.revision >= entry.revision:
        return ["unchanged"]
    for name, value in entry.model_dump(exclude={"id"}).items():
        setattr(holding, name, value)
    holding.replicas = sum(store.has(replicas.name_in(store, holding)) for store in stores())
    if holding.status == Holding.Status.PURGED and is_new and not holding.replicas:
        holding.delete()
        return []
    # The beat task verifies the hashes, and brings the other stores' entries up to this one.
    holding.flushed, holding.check_at = False, timezone.now()
    if holding.status == Holding.Status.PURGED:
        keeping.blank(holding)
    warnings.withdraw(holding)
    warnings.schedule(holding)
    holding.save()
    if holding.is_active:
        return ["restored"] if holding.replicas else ["restored", "without_replica"]
    return [] if holding.status == Holding.Status.PURGED else ["inactive"]
