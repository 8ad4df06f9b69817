"""Items go with the memories that they are about or quote."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q

from accounts.sql import fetch
from memories.erasure import QUOTE_FROM, forget_replies
from memories.models import Channel, Memory, Provenance
from suggestions.models import Item, Recap

_DELETE = f"""
    WITH going AS MATERIALIZED (
        SELECT owner_id, text, btrim(to_jsonb(text)::text, '"') AS in_json FROM memories_memory
        WHERE serial = ANY(%(quoted)s::bigint[]) AND tier = 'lasting'),
    owners AS (SELECT DISTINCT owner_id FROM memories_memory WHERE serial = ANY(%(serials)s::bigint[])),
    -- Found first, or every item in the organization would be read.
    concerned AS MATERIALIZED (
        SELECT id FROM suggestions_recap
        WHERE sender_id = ANY(ARRAY(TABLE owners)) OR recipient_id = ANY(ARRAY(
            TABLE owners UNION SELECT id FROM accounts_user WHERE lineage[1] = ANY(ARRAY(TABLE owners)))))
    DELETE FROM suggestions_item i USING suggestions_recap r, accounts_user recipient
    WHERE i.recap_id = ANY(ARRAY(TABLE concerned)) AND r.id = i.recap_id AND recipient.id = r.recipient_id AND (
        (r.recipient_id IN (TABLE owners)
         AND (i.about || i.made) && %(serials)s::bigint[] AND (i.status = 'pending' OR i.action <> 'keep'
              OR i.made && %(serials)s::bigint[]))
        OR (i.text <> '' AND EXISTS (
            SELECT FROM going m WHERE m.owner_id IN (r.recipient_id, r.sender_id, recipient.lineage[1])
              AND (i.text = m.text OR length(m.text) >= {QUOTE_FROM}
                   AND (strpos(i.text || i.evidence, m.text) > 0 OR strpos(i.options::text, m.in_json) > 0)))))
    RETURNING i.id, r.id
"""


def erase_mentions(*, serials: Sequence[int], **signal: Any) -> None:
    _delete(serials, quoted=serials)


def drop_passing(*, serials: Sequence[int], **signal: Any) -> None:
    """Their former owner can no longer decide about these, and their new owner's erasure would not reach this inbox."""
    _delete(serials, quoted=[])


def _delete(serials: Sequence[int], quoted: Sequence[int]) -> None:
    gone = fetch(_DELETE, {"serials": list(serials), "quoted": list(quoted)})
    if gone:
        forget_replies([item_id for item_id, _ in gone])
        tidy_entries({recap_id for _, recap_id in gone})


def sources_of_kin(memory: Memory) -> set[UUID]:
    """The sources of what this memory was drafted or promoted from, and of what was made from it in those ways."""
    linked = Q(about__contains=[memory.serial]) | Q(made__contains=[memory.serial])
    items = Item.objects.filter(linked, recap__recipient=memory.owner_id, action="keep").exclude(made=[])
    kin = {memory.copy_of_id, memory.promoted_to}.union(*(item.about + item.made for item in items))
    if memory.channel == Channel.SUGGEST:
        originals = Memory.objects.filter(owner=memory.owner_id, promoted_to=memory.serial)
        kin |= set(originals.values_list("serial", flat=True))
    return set(Provenance.objects.filter(memory__in=kin - {None, memory.serial}).values_list("source", flat=True))


def drop_moot(*, memory: Memory, **signal: Any) -> None:
    """A question about a memory that has been retired needs no answer."""
    waiting = Item.objects.filter(recap__recipient=memory.owner_id, status=Item.Status.PENDING)
    moot = waiting.filter(about__contains=[memory.serial]).exclude(action="keep")
    if recap_ids := set(moot.values_list("recap", flat=True)):
        moot.update(status=Item.Status.MOOT)
        tidy_entries(recap_ids)


def ask_again(*, memory: Memory, **signal: Any) -> None:
    """The questions that a retirement made moot wait again once all their memories are believed."""
    moot = Item.objects.filter(recap__recipient=memory.owner_id, status=Item.Status.MOOT)
    for item in moot.filter(about__contains=[memory.serial]):
        if not Memory.objects.filter(serial__in=item.about, status=Memory.Status.RETIRED).exists():
            Item.objects.filter(id=item.id).update(status=Item.Status.PENDING)
            Recap.objects.filter(id=item.recap_id).update(status=Recap.Status.OPEN)


def tidy_entries(recap_ids: set[UUID]) -> None:
    touched = Recap.objects.filter(id__in=recap_ids)
    touched.filter(items=None).delete()
    touched.exclude(items__status=Item.Status.PENDING).update(status=Recap.Status.DECIDED)
