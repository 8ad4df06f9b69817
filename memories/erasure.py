"""Delete is erasure: the text goes from every table that holds it or was made from it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.actor import Actor
from accounts.audit import audit_each
from accounts.models import StoredReply
from memories.index.writing import remove_from_index
from memories.models import NOTE_CHANNELS, Channel, Memory, Provenance, Source, Tier
from memories.signals import erasing, erasing_sources

Item = TypeVar("Item")

# A shorter text would be found inside unrelated ones.
QUOTE_FROM = 12
_ROWS_PER_STEP = 2000
# These sources exist only for their memories. A transcript is worth keeping by itself.
_ONLY_FOR_MEMORIES = (*NOTE_CHANNELS, Channel.IMPORT, Channel.HANDOFF, Channel.TRANSFER)
_GO_WITH_LAST_MEMORY = Q(channel__in=_ONLY_FOR_MEMORIES) & ~Q(tier=Tier.WORKING)


def erase_memories(actor: Actor | None, memories: QuerySet[Memory]) -> tuple[int, set[UUID]]:
    """Returns how many went, and the sources that still hold their words."""
    # A hand-off locks what it copies, so after this lock no new copy can appear.
    serials = list(memories.select_for_update(of=["self"]).order_by("serial").values_list("serial", flat=True))
    sources: set[UUID] = set()
    for step in _steps(serials):
        sources |= _erase_rows(actor, Memory.objects.filter(Q(serial__in=step) | Q(copy_of__in=step)))
    return len(serials), sources - drop_spent_sources(sources)


def erase_with_echoes(actor: Actor, memory: Memory) -> set[UUID]:
    """Erase a memory, and the working memory that quotes it, which consolidation would bring back."""
    going, words = Q(serial=memory.serial), memory.text.rstrip(".!。")
    if len(words) >= QUOTE_FROM:
        echoes = Memory.objects.filter(owner=memory.owner_id, tier=Tier.WORKING, text__icontains=words)
        going |= Q(serial__in=list(echoes.values_list("serial", flat=True)))
    return erase_memories(actor, Memory.objects.filter(going))[1]


def consolidated_from(source: Source) -> QuerySet[Source]:
    """The notes that consolidation took from an observed source. They outlive its expiry, but not its deletion."""
    became = Memory.objects.filter(provenance__source=source, tier=Tier.WORKING).values("copy_of")
    told = Provenance.objects.filter(memory__in=became).values("source")
    return Source.objects.filter(id__in=told, channel=Channel.OBSERVE)


def _erase_rows(actor: Actor | None, memories: QuerySet[Memory]) -> set[UUID]:
    rows = list(memories.values_list("serial", "id", "owner_id"))
    serials, ids = [row[0] for row in rows], [row[1] for row in rows]
    sources = set(Provenance.objects.filter(memory__in=serials).values_list("source_id", flat=True))
    erasing.send(Memory, serials=serials)
    remove_from_index(serials)
    Memory.objects.filter(serial__in=serials).only("serial").delete()
    forget_replies(ids)
    audit_each(actor, "memory.erased", ids)
    return sources


def drop_spent_sources(source_ids: Iterable[UUID]) -> set[UUID]:
    in_use = Exists(Provenance.objects.filter(source=OuterRef("pk")))
    dropped: set[UUID] = set()
    for step in _steps(list(source_ids)):
        spent = Source.objects.filter(~in_use, _GO_WITH_LAST_MEMORY, id__in=step)
        dropped |= _drop_sources(spent)
    return dropped


def erase_sources(actor: Actor | None, sources: QuerySet[Source]) -> int:
    """Erase sources and each memory that no other source tells of. Returns how many memories went."""
    # The lock waits for a worker that is deriving from one of them.
    ids = list(sources.select_for_update(of=["self"]).order_by("id").values_list("id", flat=True))
    erased = 0
    for step in _steps(ids):
        told_here = Provenance.objects.filter(source__in=step)
        told_elsewhere = Provenance.objects.filter(memory=OuterRef("pk")).exclude(source__in=step)
        orphans = Memory.objects.filter(~Exists(told_elsewhere), serial__in=told_here.values("memory"))
        erased += erase_memories(actor, orphans)[0]
        _drop_sources(Source.objects.filter(id__in=step))
    return erased


def erase_where(actor: Actor | None, placed: Q) -> int:
    """Erase every source and memory that matches a condition on owner and place."""
    lasting = Memory.objects.filter(placed, tier=Tier.LASTING).count()
    erase_sources(actor, Source.objects.filter(placed))
    erase_memories(actor, Memory.objects.filter(placed))
    return lasting


def _drop_sources(sources: QuerySet[Source]) -> set[UUID]:
    ids = list(sources.values_list("id", flat=True))
    erasing_sources.send(Source, source_ids=ids)
    Source.objects.filter(id__in=ids).only("id").delete()
    forget_replies(ids)
    return set(ids)


def forget_replies(ids: Sequence[UUID]) -> None:
    """Empty the stored idempotent replies that mention any of these."""
    if ids:
        StoredReply.objects.filter(mentions__overlap=ids).update(sealed_body=None, mentions=[])


def _steps(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _ROWS_PER_STEP] for start in range(0, len(items), _ROWS_PER_STEP))
