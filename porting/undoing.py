"""Taking an import back."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef

from accounts.actor import Actor
from accounts.sql import take_turns
from memories.erasure import erase_sources
from memories.models import ArtifactVersion, Context, Memory, Source
from porting.models import Arrival, Import, Part
from porting.restorers import restorer_of
from porting.tombstones import leaving_no_tombstones
from sharing.departures import delete_context
from sharing.locks import seize

PASSAGES_PER_STEP = 500


def take_importers_turn(owner_id: UUID) -> None:
    """One step at a time among an owner's imports, which decide from each other what is new."""
    take_turns("imports", owner_id)


def undo_some(actor: Actor, run: Import) -> bool:
    """Says whether there is more. With the last step the import itself goes."""
    _spare_revised_artifacts(run)
    with leaving_no_tombstones():
        more = _erase_some(actor, run)
        restorer = restorer_of(run)
        more = more or bool(restorer and restorer.undo_step(run))
        if more:
            run.save()
        else:
            erase_sources(actor, Source.objects.filter(id=run.pk))
    return more


def erase_what_it_brought(actor: Actor, source: Source) -> int:
    """For an import that is deleted like any source, and so for good. Returns how many memories went."""
    seize(Source.objects.filter(id=source.id))
    run = Import.objects.filter(source=source).first()
    if run is None:
        return 0
    take_importers_turn(source.owner_id)
    run.counts = {}
    while _erase_some(actor, run):
        pass
    return int(run.counts.get("erased", 0))


def erase_stragglers(*, source_ids: Sequence[UUID], **signal: Any) -> None:
    """What a worker's step added while a wider erasure was waiting for it."""
    if parts := list(Part.objects.filter(run__in=source_ids).exclude(source__in=source_ids).values_list("source")):
        erase_sources(None, Source.objects.filter(id__in=[source_id for (source_id,) in parts]))


def _spare_revised_artifacts(run: Import) -> None:
    """An artifact's versions are one source, and one that was added since the import is in no archive."""
    later = ArtifactVersion.objects.filter(artifact__source__import_part__run=run, created_at__gt=run.source.created_at)
    if revised := list(later.values_list("artifact", flat=True)):
        Part.objects.filter(source__in=revised).delete()
        Arrival.objects.filter(run=run, local__in=revised).update(run=None)


def _erase_some(actor: Actor, run: Import) -> bool:
    parts = Source.objects.filter(import_part__run=run)
    rows = list(parts.values_list("id", "context", "passages")[:PASSAGES_PER_STEP])
    within = sum(total <= PASSAGES_PER_STEP for total in accumulate(passages for _, _, passages in rows))
    going = rows[: max(within, 1)]
    run.count(erased=erase_sources(actor, Source.objects.filter(id__in=[source_id for source_id, _, _ in going])))
    made_here = Context.objects.filter(id__in=[context for _, context, _ in going], import_thread__isnull=False)
    in_use = [Exists(model.objects.filter(context=OuterRef("pk"))) for model in (Source, Memory)]
    for context in made_here.filter(~in_use[0], ~in_use[1]):
        delete_context(actor, context)
    return parts.exists()
