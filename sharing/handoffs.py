"""Hand-offs. A snapshot is a memory of its own tier, so `readable` and recall need no second rule for it."""

from collections.abc import Sequence

from django.db.models import QuerySet

from accounts.actor import Actor
from accounts.sql import insert
from memories.derivation import derive
from memories.erasure import erase_memories
from memories.index.writing import add_to_index
from memories.models import Channel, Exposure, Memory, Source, Tier
from memories.revision import require_lasting
from sharing.grants import permission_for
from sharing.locks import hold_memories
from sharing.models import HandOff, MemoryGrant

_COPIED = [
    "owner_id",
    "project_id",
    "context_id",
    "text",
    "speaker",
    "entities",
    "periods",
    "stated_at",
    "occurred_at",
    "type",
    "polarity",
    "commitment",
    "importance",
]


def fill(handoff: HandOff, sender: Actor, originals: Sequence[Memory], notes: Sequence[str]) -> list[Memory]:
    """Make the snapshots and lend them to the recipient."""
    snapshots = _copies(originals) + _working_notes(sender, notes)
    permission = permission_for(snapshots[0])
    insert(
        [
            MemoryGrant(
                content_object=snapshot,
                permission=permission,
                user=handoff.recipient,
                owner_id=sender.user_id,
                grantor_id=sender.user_id,
                handoff=handoff,
                pin_context_id=handoff.context_id if handoff.recipient.is_agent else None,
                expires_at=handoff.expires_at,
            )
            for snapshot in snapshots
        ]
    )
    return snapshots


def _copies(originals: Sequence[Memory]) -> list[Memory]:
    copies = [
        Memory(
            tier=Tier.SNAPSHOT,
            channel=Channel.HANDOFF,
            exposure=Exposure.PRIVATE,
            copy_of=require_lasting(original),
            by_assistant=original.by_assistant,
            **{name: getattr(original, name) for name in _COPIED},
        )
        for original in originals
    ]
    insert(copies)
    add_to_index(copies)
    return copies


def _working_notes(sender: Actor, notes: Sequence[str]) -> list[Memory]:
    if not notes:
        return []
    sources = [
        Source(
            owner_id=sender.user_id,
            project_id=sender.place.project,
            context_id=sender.place.context,
            exposure=Exposure.PRIVATE,
            channel=Channel.HANDOFF,
            tier=Tier.SNAPSHOT,
            token_label=sender.token_label,
            text=note,
        )
        for note in notes
    ]
    insert(sources)
    return [memory for memories in derive(sources).values() for memory in memories]


def end_handoffs(actor: Actor | None, handoffs: QuerySet[HandOff]) -> None:
    ids = list(handoffs.values_list("id", flat=True))
    if ids:
        lent = MemoryGrant.objects.filter(handoff__in=ids).values("content_object")
        snapshots = Memory.objects.filter(serial__in=lent, tier=Tier.SNAPSHOT)
        hold_memories(list(snapshots.exclude(copy_of=None).values_list("copy_of", flat=True)))
        erase_memories(actor, snapshots)
        HandOff.objects.filter(id__in=ids).delete()
