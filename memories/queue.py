"""Pending sources are the queue of record. Celery only nudges a worker to look at one."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.disk import is_disk_full
from accounts.jobs import Lane, queue
from memories.artifacts.mining import mine
from memories.artifacts.readers.document import Unreadable
from memories.derivation import PASSAGES_PER_STEP, derive
from memories.models import Channel, Memory, Source

logger = logging.getLogger(__name__)


def nudge(source: Source) -> None:
    is_long = source.channel in (Channel.ARTIFACT, Channel.IMPORT) or source.passages > PASSAGES_PER_STEP
    # An import's notes are derived as they are saved, so a pending source of that channel is the import itself.
    task = "porting.tasks.advance_import" if source.channel == Channel.IMPORT else "memories.tasks.derive_source"
    queue(task, source.organization_id, str(source.id), lane=Lane.BULK if is_long else Lane.SOURCES)


def try_to_derive(sources: Sequence[Source]) -> dict[UUID, list[Memory]] | None:
    """Derive a step. If that fails, keep the sources, note the failure on them, and return None."""
    try:
        with transaction.atomic():
            return mine(sources[0]) if sources[0].channel == Channel.ARTIFACT else derive(sources)
    except Unreadable as cause:
        sources[0].status, sources[0].error = Source.Status.FAILED, str(cause)
        sources[0].save(update_fields=["status", "error"])
        return None
    except Exception as error:
        logger.exception("Derivation failed for source %s", sources[0].id)
        for source in sources:
            note_failure(source, error)
        return None


def note_failure(source: Source, error: Exception) -> None:
    source.refresh_from_db(fields=["status", "attempts", "passages_derived"])
    if is_disk_full(error):  # That costs no attempt: the source waits until there is room.
        source.due_at, source.error = timezone.now() + timedelta(seconds=30), "The server's disk is full."
        source.save(update_fields=["due_at", "error"])
        return
    source.attempts += 1
    source.due_at = timezone.now() + timedelta(seconds=2**source.attempts)
    # An exception's message may quote the text, so only its kind is kept.
    source.error = f"Derivation failed with {type(error).__name__}. The server's log has the details."
    if source.attempts >= settings.ENGRAM_DERIVATION_ATTEMPTS:
        source.status = Source.Status.FAILED
    source.save(update_fields=["attempts", "due_at", "error", "status"])


def retry(source: Source) -> None:
    source.status, source.attempts, source.error, source.due_at = Source.Status.PENDING, 0, "", timezone.now()
    source.save(update_fields=["status", "attempts", "error", "due_at"])
    nudge(source)
