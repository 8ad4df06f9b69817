"""Bringing history in from other tools. An import is a source, which is ready once all of it can be recalled."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.core.files import File

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, TooLarge, found
from accounts.ids import require_id
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.sources import Source, describe_sources, own_sources, retry_source
from memories.intake import new_source
from memories.models import Channel, Exposure
from memories.queue import retry
from porting import models
from porting.undoing import take_importers_turn, undo_some
from sharing.locks import seize
from sharing.places import writing_place


class ReportLine(Reply):
    # What is left out is no memory by its nature, as a tool's output. What is skipped could not be read.
    kind: Literal["left_out", "skipped", "repaired"]
    reason: str
    count: int
    where: list[str]


class Import(Source):
    filename: str
    size: int
    formats: list[str]
    dry_run: bool
    stage: models.Import.Stage
    progress: float
    # New notes, messages, conversations and memories, and how many were passed over as `known` or `deleted`.
    counts: dict[str, int]
    report: list[ReportLine]


class Undone(Reply):
    id: UUID
    # If not, a worker goes on, and the import is gone once it is done.
    finished: bool
    erased: int


@action(Ability.WRITE)
def start_import(
    actor: Actor,
    *,
    file: File[bytes],
    project: str | None = None,
    exposure: str = Exposure.PRIVATE,
    dry_run: bool = False,
    instructs: bool = False,
    date_order: str = "",
) -> Import:
    """Import a file, or a zip of files. It is private and goes to home unless you say otherwise."""
    from porting.starting import start  # The formats' libraries would slow every start.

    if file.size > settings.ENGRAM_IMPORT_MAX_MB * 2**20:
        raise TooLarge(f"An import may have {settings.ENGRAM_IMPORT_MAX_MB} MB at most.", field="file")
    if actor.binding.context:
        actor.require_unbound()
    place = writing_place(replace(actor, default_project=None, default_context=None), project)
    source = new_source(actor, Channel.IMPORT, place, exposure)
    run = models.Import(source=source, dry_run=dry_run, instructs=instructs, date_order=date_order)
    start(actor, run, file)
    audit(actor, "source.kept", source.id, dry_run=dry_run)
    return _describe(actor, [run])[0]


@action(Ability.RECALL, writes=False)
def list_imports(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Import]:
    """Your imports, newest first."""
    everyones = models.Import.objects.values("source")
    imports = own_sources(actor).filter(id__in=everyones).select_related("import_run")
    sources, next_cursor = newest_first([imports], cursor, limit)
    return Page[Import](results=_describe(actor, [source.import_run for source in sources]), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_import(actor: Actor, *, id: str) -> Import:
    """How far an import has come, what it added, and what it skipped and why."""
    return _describe(actor, [_find(actor, id)])[0]


@action(Ability.WRITE, Ability.RECALL)
def resume_import(actor: Actor, *, id: str) -> Import:
    """Go on with an import that failed, from where it stopped."""
    if _find(actor, id).stage == models.Import.Stage.DONE:
        raise Conflict("This import has ended. Import the file again: only what is new is added.", code="ended")
    retry_source(actor, id=id)
    return get_import(actor, id=id)


@action(Ability.ERASE)
def undo_import(actor: Actor, *, id: str) -> Undone:
    """Stop an import and erase all that it brought. Unlike what is deleted, that can be imported again."""
    # The lock waits for a worker's step.
    seize(own_sources(actor).filter(id=_find(actor, id).pk))
    run = _find(actor, id)
    take_importers_turn(actor.user_id)
    run.stage = models.Import.Stage.UNDOING
    audit(actor, "source.erased", run.pk, undone=True)
    if more := undo_some(actor, run):
        retry(run.source)
    return Undone(id=run.pk, finished=not more, erased=run.counts.get("erased", 0))


def _find(actor: Actor, import_id: str) -> models.Import:
    own = models.Import.objects.filter(source__in=own_sources(actor)).select_related("source")
    return found(own.filter(pk=require_id(import_id, "import")).first(), "import")


def _describe(actor: Actor, runs: Sequence[models.Import]) -> list[Import]:
    return [
        Import(
            **described.model_dump(exclude_unset=True),
            filename=run.source.text,
            size=run.size,
            formats=run.formats,
            dry_run=run.dry_run,
            stage=models.Import.Stage(run.stage),
            progress=1 if run.stage == run.Stage.DONE else described.passages_derived / max(1, described.passages),
            counts=run.counts,
            report=[ReportLine(**line) for line in run.remarks],
        )
        for run, described in zip(runs, describe_sources(actor, [run.source for run in runs]), strict=True)
    ]
