"""Taking your own data with you."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from django.db.models import Sum

from accounts.actor import Ability, Actor, Breadth, Place
from accounts.audit import audit
from actions.base import Download, Reply, action
from actions.recaps import received_by
from actions.sources import own_sources
from memories.models import StoredFile
from porting.archive.engrams import yaml_of
from porting.archive.reach import Reach
from porting.archive.streaming import streamed
from porting.archive.writing import archive_of
from sharing.places import find_project

FORMATS: dict[str, tuple[Callable[[Reach], Iterator[bytes]], str, str]] = {
    "archive": (archive_of, "engram-export.zip", "application/zip"),
    "yaml": (yaml_of, "engrams.yaml", "application/yaml"),
}


class ExportSummary(Reply):
    # The lasting ones, retired ones included. The YAML holds these alone.
    memories: int
    sources: int
    files: int
    file_bytes: int
    vault_objects: int
    scoped_notes: int
    # Notes that rest on evidence, belong to a repository or await a new review. They enter no file.
    withheld_notes: int


@action(Ability.RECALL, writes=False)
def export(actor: Actor, *, format: str = "archive", project: str | None = None) -> Download:
    """All of your own data as an archive that `POST imports` takes, or your memories as PLUR's YAML."""
    write, filename, media_type = FORMATS[format]
    reach = reach_of(actor, project)
    audit(actor, "data.exported", reach.actor.binding.project, format=format)
    return Download(streamed(actor.organization_id, lambda: write(reach)), filename, media_type)


@action(Ability.RECALL, writes=False)
def summarize_export(actor: Actor, *, project: str | None = None) -> ExportSummary:
    """What an export would hold."""
    reach = reach_of(actor, project)
    files = StoredFile.objects.filter(source__in=reach.sources)
    return ExportSummary(
        memories=reach.lasting.count(),
        sources=reach.sources.count(),
        files=files.count(),
        file_bytes=files.aggregate(all=Sum("size"))["all"] or 0,
        vault_objects=reach.holdings.count(),
        scoped_notes=reach.count_notes(portable=True),
        withheld_notes=reach.count_notes(portable=False),
    )


def reach_of(actor: Actor, project: str | None = None) -> Reach:
    """A session's project is no limit. One that the request names confines the export as a binding would."""
    if project:
        place = Place(find_project(actor, project).id)
        actor = replace(actor, binding=actor.binding or place, include_home=False)
    actor = replace(actor, default_project=None, default_context=None, place=actor.binding, breadth=Breadth.ALL)
    # An import's own source is only its entry in the work queue.
    return Reach(actor, own_sources(actor).filter(import_run=None), received_by(actor))
