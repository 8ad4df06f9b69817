"""How an inbox entry is shown: in full to its recipient, and to its sender only as far as it sent it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher
from typing import Any, Literal
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Count, ExpressionWrapper, OuterRef, Q, QuerySet

from accounts.actor import Ability, Actor
from actions.base import Reply
from actions.naming import place_names, user_names
from actions.showing import Memory, shown_fields
from sharing.places import in_binding, working_anywhere
from sharing.readable import reachable_own
from suggestions import conflicts, models

# The conflicts of a large batch make one entry, which can hold thousands.
MOST_ITEMS = 500


class Words(Reply):
    change: Literal["same", "removed", "added"]
    text: str


class Item(Reply):
    id: UUID
    action: str
    status: models.Item.Status
    # A candidate's words, until it is decided.
    note: str
    evidence: str
    section: str
    likely_secret: bool
    # The rest is for the recipient: what it is about (for a conflict, the older and the newer), and what it became.
    about: list[Memory] = []
    memories: list[Memory] = []
    diff: list[Words] = []
    detail: dict[str, Any] = {}


class Recap(Reply):
    id: UUID
    kind: str
    status: models.Recap.Status
    title: str
    # No sender means Engram itself.
    sender: str | None
    token_label: str
    to: str
    project: str | None
    context: str | None
    # The first of its items, those that wait before the others.
    items: list[Item]
    item_count: int
    created_at: datetime


def received_by(actor: Actor) -> QuerySet[models.Recap]:
    recaps = _within_binding(actor).filter(recipient=actor.user_id)
    # Engram's nominations may set a memory here against one elsewhere, which a bound token must not learn of.
    return recaps.filter(kind=models.Recap.Kind.RECAP) if actor.binding else recaps


def sent_by(actor: Actor) -> QuerySet[models.Recap]:
    return _within_binding(actor).filter(sender=actor.user_id)


def _within_binding(actor: Actor) -> QuerySet[models.Recap]:
    return models.Recap.objects.filter(in_binding(actor) | Q(project=None) if actor.include_home else in_binding(actor))


def describe_recaps(actor: Actor, recaps: Sequence[models.Recap], most_items: int = MOST_ITEMS) -> list[Recap]:
    users = user_names(user for recap in recaps for user in (recap.sender_id, recap.recipient_id))
    places = place_names(actor, [place for recap in recaps for place in (recap.project_id, recap.context_id)])
    items = _items_by_recap(actor, recaps, most_items)
    counts = dict(models.Item.objects.filter(recap__in=recaps).values_list("recap").annotate(Count("id")))
    return [
        Recap(
            id=recap.id,
            kind=recap.kind,
            status=models.Recap.Status(recap.status),
            title=recap.title,
            sender=users.get(recap.sender_id),
            token_label=recap.token_label,
            to=users[recap.recipient_id],
            project=places.get(recap.project_id),
            context=places.get(recap.context_id),
            items=items[recap.id],
            item_count=counts.get(recap.id, 0),
            created_at=recap.created_at,
        )
        for recap in recaps
    ]


def _items_by_recap(actor: Actor, recaps: Sequence[models.Recap], most: int) -> dict[UUID, list[Item]]:
    decided = ExpressionWrapper(~Q(status=models.Item.Status.PENDING), BooleanField())
    first = models.Item.objects.filter(recap=OuterRef("pk")).order_by(decided, "id").values("id")[:most]
    ids = models.Recap.objects.filter(id__in=[r.id for r in recaps]).values_list(ArraySubquery(first), flat=True)
    items = list(models.Item.objects.filter(id__in=[item_id for some in ids for item_id in some]).order_by("id"))
    received = {recap.id for recap in recaps if recap.recipient_id == actor.user_id}
    shown = _own_memories(actor, [s for item in items if item.recap_id in received for s in (*item.about, *item.made)])
    by_recap: dict[UUID, list[Item]] = defaultdict(list)
    for item in items:
        by_recap[item.recap_id].append(_item(item, shown if item.recap_id in received else None))
    return by_recap


def _own_memories(actor: Actor, serials: Sequence[int]) -> dict[int, Memory]:
    if not serials or Ability.RECALL not in actor.abilities:
        return {}
    actor = working_anywhere(actor)
    allowed = set(reachable_own(actor).memories.filter(serial__in=serials).values_list("serial", flat=True))
    fields = shown_fields(actor, [serial for serial in serials if serial in allowed], via="inbox")
    return {serial: Memory(**memory) for serial, memory in fields.items()}


def _item(item: models.Item, shown: dict[int, Memory] | None) -> Item:
    reply = Item(
        id=item.id,
        action=item.action,
        status=models.Item.Status(item.status),
        note=item.text,
        evidence=item.evidence,
        section=item.section,
        likely_secret=item.likely_secret,
    )
    if shown is not None:
        reply.about = [shown[serial] for serial in item.about if serial in shown]
        reply.memories = [shown[serial] for serial in item.made if serial in shown]
        # What an accepted candidate would carry besides its words, or what a fix has to show.
        reply.detail = item.options if item.action == "keep" else item.options.get("shown", {})
        if item.action == conflicts.ACTION and len(reply.about) == 2:
            reply.diff = word_diff(*(memory.text for memory in reply.about))
    return reply


def word_diff(old: str, new: str) -> list[Words]:
    before, after = old.split(), new.split()
    runs = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            runs.append(Words(change="same", text=" ".join(before[i:j])))
        else:
            runs += [
                Words(change="removed", text=" ".join(before[i:j])),
                Words(change="added", text=" ".join(after[k:m])),
            ]
    return [run for run in runs if run.text]
