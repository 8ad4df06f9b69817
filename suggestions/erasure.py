"""Items go with the memories that they are about or quote."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from accounts.sql import fetch
from memories.erasure import forget_replies
from memories.models import Memory
from suggestions.models import Item, Recap

# A shorter text would be found inside unrelated items.
_QUOTE_FROM = 12

_DELETE = f"""
    WITH going AS MATERIALIZED (
        SELECT owner_id, text FROM memories_memory WHERE serial = ANY(%(serials)s::bigint[]) AND tier = 'lasting')
    DELETE FROM suggestions_item i USING suggestions_recap r
    WHERE r.id = i.recap_id AND (
        (r.recipient_id IN (SELECT owner_id FROM memories_memory WHERE serial = ANY(%(serials)s::bigint[]))
         AND (i.about || i.made) && %(serials)s::bigint[] AND (i.status = 'pending' OR i.action <> 'keep'
              OR i.made && %(serials)s::bigint[]))
        OR (i.text <> '' AND EXISTS (
            SELECT FROM going m WHERE m.owner_id IN (r.recipient_id, r.sender_id)
              AND (i.text = m.text OR length(m.text) >= {_QUOTE_FROM} AND strpos(i.text || i.evidence, m.text) > 0))))
    RETURNING i.id, r.id
"""


def erase_mentions(*, serials: Sequence[int], **signal: Any) -> None:
    gone = fetch(_DELETE, {"serials": list(serials)})
    if gone:
        forget_replies([item_id for item_id, _ in gone])
        _tidy({recap_id for _, recap_id in gone})


def drop_moot(*, memory: Memory, **signal: Any) -> None:
    """A question about a memory that has been retired needs no answer."""
    waiting = Item.objects.filter(recap__recipient=memory.owner_id, status=Item.Status.PENDING)
    moot = waiting.filter(about__contains=[memory.serial]).exclude(action="keep")
    if recap_ids := set(moot.values_list("recap", flat=True)):
        moot.update(status=Item.Status.MOOT)
        _tidy(recap_ids)


def _tidy(recap_ids: set[UUID]) -> None:
    touched = Recap.objects.filter(id__in=recap_ids)
    touched.filter(items=None).delete()
    touched.exclude(items__status=Item.Status.PENDING).update(status=Recap.Status.DECIDED)
