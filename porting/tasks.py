import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from celery import shared_task
from django.db import transaction
from django.utils import timezone

from accounts.tenancy import tenant
from memories.files import open_file
from memories.models import Source
from memories.queue import note_failure, nudge
from memories.tasks import NUDGE_LIFETIME
from porting.models import Import
from porting.spooling import PULSE_SECONDS, read_into, spool
from porting.starting import upload_of
from porting.steps import begin_keeping, take_step
from porting.undoing import take_importers_turn, undo_some

logger = logging.getLogger(__name__)

# A reader that has given no sign for this long is taken for dead.
_SILENCE = timedelta(seconds=5 * PULSE_SECONDS)


@shared_task
def advance_import(organization_id: int, source_id: str) -> None:
    """One step, then to the back of the queue."""
    with _claimed(organization_id, source_id) as run:
        if run is None:
            return
        if run.stage != Import.Stage.READING:
            _step(run)
            return
        if run.pulse and run.pulse > timezone.now() - _SILENCE:
            return
        _beat(organization_id, source_id)
    _read(run)


@contextmanager
def _claimed(organization_id: int, source_id: str, *, wait: bool = False) -> Iterator[Import | None]:
    with tenant(organization_id):
        locking = Source.objects.select_for_update(skip_locked=not wait, no_key=True)
        source = locking.filter(id=source_id, status=Source.Status.PENDING).first()
        run = Import.objects.select_related("file").filter(source=source).first() if source else None
        if source and run:
            run.source = source
        yield run


def _step(run: Import) -> None:
    source = run.source
    take_importers_turn(source.owner_id)
    undoing = Import.objects.filter(stage=Import.Stage.UNDOING, source__status="pending", source__owner=source.owner_id)
    if run.stage != Import.Stage.UNDOING and undoing.exists():
        # What is about to go would pass for imported already. The sweep comes back to this one.
        Source.objects.filter(id=source.id).update(due_at=timezone.now())
        return
    with _retried_on_failure(source):
        if run.stage == Import.Stage.UNDOING:
            more = undo_some(run.actor, run)
        else:
            take_step(run)
            more = source.status == Source.Status.PENDING
        if more:
            _go_on(source)


def _read(run: Import) -> None:
    organization_id, source_id = run.organization_id, str(run.pk)
    with spool() as records:
        outcome: Exception | None = None
        try:
            assert run.file, "An import has its upload until that is read."
            with open_file(run.file) as stream:
                upload = upload_of(run.source, stream, run.date_order)
                summary = read_into(records, upload, run.size, partial(_beat, organization_id, source_id))
        except Exception as failure:
            summary, outcome = None, failure
        with _claimed(organization_id, source_id, wait=True) as current:
            if current and current.stage == Import.Stage.READING:
                Import.objects.filter(source__id=source_id).update(pulse=None)
                with _retried_on_failure(current.source):
                    if summary is None:
                        raise outcome or InterruptedError
                    begin_keeping(current, summary, records)
                    _go_on(current.source)


def _beat(organization_id: int, source_id: str) -> bool:
    """Keep other workers from reading the same upload. False if it is no longer wanted."""
    with tenant(organization_id):
        Source.objects.filter(id=source_id).update(due_at=timezone.now() + _SILENCE)
        return bool(
            Import.objects.filter(source__id=source_id, stage=Import.Stage.READING).update(pulse=timezone.now())
        )


def _go_on(source: Source) -> None:
    if Source.objects.filter(id=source.id, status="pending").update(due_at=timezone.now() + NUDGE_LIFETIME):
        nudge(source)


@contextmanager
def _retried_on_failure(source: Source) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except Exception as error:
        logger.exception("A step of import %s failed", source.id)
        note_failure(source, error)
