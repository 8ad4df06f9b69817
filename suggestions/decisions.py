"""Deciding the items of an entry, each exactly once. The caller holds the entry's row lock."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import Conflict
from suggestions import conflicts, fixes
from suggestions.accepting import Choice, keep_candidates
from suggestions.models import Item, Recap


@dataclass(frozen=True)
class Fix:
    """What one of Engram's nominations does. Each may keep what undoing needs in `item.options`."""

    apply: Callable[[Actor, Item, Choice], None]
    undo: Callable[[Actor, Item], None]
    dismiss: Callable[[Actor, Item], None] | None = None


FIXES = {
    conflicts.ACTION: Fix(conflicts.settle, conflicts.reopen, conflicts.dismiss),
    "merge": Fix(fixes.merge, fixes.put_back),
    "promote": Fix(fixes.promote, fixes.demote),
    "alias": Fix(fixes.join_names, fixes.part_names),
    "article": Fix(fixes.start_article, fixes.drop_article),
    "connect": Fix(fixes.connect, fixes.put_back),
    "unrecalled": Fix(fixes.retire, fixes.put_back),
    "stale": Fix(fixes.retire, fixes.put_back),
}


def accept(actor: Actor, recap: Recap, chosen: Sequence[tuple[Item, Choice]]) -> None:
    _require_pending([item for item, _ in chosen])
    keep_candidates(actor, recap, [(item, choice) for item, choice in chosen if item.action not in FIXES])
    for item, choice in chosen:
        if item.action in FIXES:
            FIXES[item.action].apply(actor, item, choice)
    _record(recap, [item for item, _ in chosen], Item.Status.ACCEPTED)


def reject(actor: Actor, recap: Recap, items: Sequence[Item]) -> None:
    _require_pending(items)
    for item in items:
        if item.action in FIXES and (dismiss := FIXES[item.action].dismiss):
            dismiss(actor, item)
    _record(recap, items, Item.Status.REJECTED)


def undo(actor: Actor, recap: Recap, items: Sequence[Item]) -> None:
    """Put decided nominations back as they were. An accepted candidate is a memory now: retire or delete that."""
    if not items or any(item.action not in FIXES or item.status == Item.Status.PENDING for item in items):
        raise Conflict("Only a decided conflict or health fix can be undone.", code="not_undoable")
    for item in reversed(items):
        FIXES[item.action].undo(actor, item)
    _record(recap, items, Item.Status.PENDING)


def _require_pending(items: Sequence[Item]) -> None:
    if not items or len(set(items)) < len(items) or any(item.status != Item.Status.PENDING for item in items):
        raise Conflict("This has already been decided.", code="already_decided")


def _record(recap: Recap, items: Sequence[Item], status: Item.Status) -> None:
    for item in items:
        item.status, item.decided_at = status, None if status == Item.Status.PENDING else timezone.now()
        if item.action not in FIXES:
            item.text, item.evidence, item.options = "", "", {}
    Item.objects.bulk_update(items, ["status", "decided_at", "text", "evidence", "options", "made", "about"])
    waiting = recap.items.filter(status=Item.Status.PENDING).exists()
    recap.status = Recap.Status.OPEN if waiting else Recap.Status.DECIDED
    recap.save(update_fields=["status"])
