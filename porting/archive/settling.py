"""The end of an archive's import, and its undoing."""

from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from memories.erasure import erase_sources
from memories.models import ArtifactVersion, Channel, Context, Memory, Project, Provenance, Source, Tier
from memories.queue import retry
from notes.models import Note
from notes.writing import erase as erase_notes
from notes.writing import take_turn
from porting.archive.drafting import WAITING
from porting.archive.models import Arrival
from porting.models import Import
from porting.tombstones import leaving_no_tombstones
from recall.models import Turn
from sharing import departures
from suggestions.models import Recap
from vault.keeping import purge
from vault.models import Holding

_UNDONE_PER_STEP = 500


def settle(run: Import) -> None:
    """Drop what its children never joined, and hand to the workers what was pending."""
    sources = Source.objects.filter(import_part__run=run)
    is_note = Q(tier=Tier.LASTING) & ~Q(channel__in=[Channel.CONVERSATION, Channel.ARTIFACT])
    # A note whose memories were deleted here would bring their words back.
    spent = is_note & Q(status=Source.Status.READY) & ~Exists(Provenance.objects.filter(source=OuterRef("pk")))
    with leaving_no_tombstones():
        erase_sources(run.actor, sources.filter(spent))
        for source in sources.filter(artifact__version=0):
            _drop_or_keep_bare(run, source)
    Recap.objects.filter(id__in=_brought(run, "inbox"), items=None).delete()
    for source in sources.filter(status=Source.Status.FAILED).iterator():
        _make_derivable(source)
        if source.error == WAITING:
            retry(source)


def _drop_or_keep_bare(run: Import, source: Source) -> None:
    """An artifact none of whose files came. Its memories stay, with a source that has no words."""
    source.artifact.delete()
    Source.objects.filter(id=source.id).update(channel=Channel.TRANSFER, status=Source.Status.READY, error="")
    erase_sources(run.actor, Source.objects.filter(id=source.id).exclude(id__in=source.provenance.values("source")))


def _make_derivable(source: Source) -> None:
    if source.channel == Channel.ARTIFACT:
        newest = ArtifactVersion.objects.filter(artifact=source.id, number=F("artifact__version"))
        newest.update(text="", pages=0, pages_without_text=0)  # It is read again from its first page.
    elif source.channel == Channel.CONVERSATION or source.tier == Tier.WORKING:
        source.passages = source.messages.count()
        source.passages_derived = min(source.passages_derived, source.passages)
        source.save(update_fields=["passages", "passages_derived"])


def undo_some(run: Import) -> bool:
    """The sources and their memories have gone. What has been put to use since the import stays."""
    for part, remove in _REMOVERS.items():
        if ids := list(_brought(run, part)[:_UNDONE_PER_STEP]):
            staying = remove(run, ids)
            arrivals = Arrival.objects.filter(run=run, part=part, local__in=ids)
            arrivals.filter(local__in=staying).update(run=None)
            arrivals.delete()
            return True
    Arrival.objects.filter(run=run).delete()
    return False


def _brought(run: Import, part: str) -> QuerySet[Arrival, UUID]:
    return Arrival.objects.filter(run=run, part=part).values_list("local", flat=True)


def _remove_turns(run: Import, ids: list[UUID]) -> list[UUID]:
    Turn.objects.filter(id__in=ids).delete()
    return []


def _remove_recaps(run: Import, ids: list[UUID]) -> list[UUID]:
    Recap.objects.filter(id__in=ids).delete()
    return []


def _remove_notes(run: Import, ids: list[UUID]) -> list[UUID]:
    take_turn(run.actor)
    unreviewed = Note.objects.filter(id__in=ids, archived=True).exclude(revisions__approver__isnull=False)
    erase_notes(run.actor, list(unreviewed.values_list("id", flat=True)))
    return list(Note.objects.filter(id__in=ids).values_list("id", flat=True))


def _remove_holdings(run: Import, ids: list[UUID]) -> list[UUID]:
    for holding in Holding.objects.locked().present().filter(id__in=ids, owner=run.actor.user_id):
        purge(run.actor, holding)
    return []


def _remove_contexts(run: Import, ids: list[UUID]) -> list[UUID]:
    contexts = Context.objects.filter(id__in=ids, owner=run.actor.user_id)
    for context in contexts.filter(*_unused("context"), grants=None):
        departures.delete_context(run.actor, context)
    return list(contexts.values_list("id", flat=True))


def _remove_projects(run: Import, ids: list[UUID]) -> list[UUID]:
    projects = Project.objects.filter(id__in=ids, owner=run.actor.user_id)
    for project in projects.filter(*_unused("project"), grants=None, contexts=None):
        departures.delete_project(run.actor, project)
    return list(projects.values_list("id", flat=True))


def _unused(place: str) -> list[Q]:
    return [~Q(Exists(model.objects.filter(**{place: OuterRef("pk")}))) for model in (Source, Memory)]


_REMOVERS = {
    "turns": _remove_turns,
    "inbox": _remove_recaps,
    "notes": _remove_notes,
    "vault": _remove_holdings,
    "contexts": _remove_contexts,
    "projects": _remove_projects,
}
