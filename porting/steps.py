"""One short step of an import. Its work and its new place commit together, so a crash loses and repeats nothing."""

import time
import zlib
from collections.abc import Iterator
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.db import transaction
from pydantic import TypeAdapter

from memories.artifacts.readers.document import Unreadable
from memories.files import keep_file, open_file
from memories.models import Source
from porting.fitting import CHARACTERS_PER_PIECE
from porting.keeping import Batch, size_of
from porting.models import Import, Seen
from porting.reading import Summary
from porting.records import Conversation, Note
from porting.restorers import restorer_of
from sharing.locks import hold_places

# A step ends with the first batch that finishes after this.
STEP_SECONDS = 0.3
RECORDS_PER_BATCH = 128

_RECORD: TypeAdapter[Conversation | Note] = TypeAdapter(Conversation | Note)


def begin_keeping(run: Import, summary: Summary, records: IO[bytes]) -> None:
    run.stage, run.pulse = Import.Stage.KEEPING, None
    run.formats, run.remarks, run.damage = summary.formats, summary.remarks, summary.damage
    run.source.passages = summary.records
    drop_file(run)
    if summary.records:
        records.seek(0)
        run.file = keep_file(run.source.owner_id, records, run.source)
    else:
        _finish(run)
    _save(run)


def take_step(run: Import) -> None:
    hold_places([run.source.place])
    if not (run.file and _step(run, open_file(run.file))):
        _finish(run)
    _save(run)


def _step(run: Import, opened: IO[bytes]) -> bool:
    with opened as file:
        if not (restorer := restorer_of(run)):
            return _keep_some(run, file)
        try:
            with transaction.atomic():
                return restorer.restore_step(run, ZipFile(file))
        except (Unreadable, BadZipFile, zlib.error) as cause:
            run.refresh_from_db(fields=["cursor", "counts", "remarks"])
            run.damage = str(cause) if isinstance(cause, Unreadable) else "The zip is damaged. Export it again."
            return False


def _keep_some(run: Import, file: IO[bytes]) -> bool:
    source, until = run.source, time.monotonic() + STEP_SECONDS
    file.seek(run.cursor.get("offset", 0))
    while records := list(_next_batch(file)):
        Batch(run).keep(records)
        source.passages_derived += sum(map(size_of, records))
        if time.monotonic() >= until:
            break
    run.cursor["offset"] = file.tell()
    return source.passages_derived < source.passages


def _next_batch(file: IO[bytes]) -> Iterator[Conversation | Note]:
    count = length = 0
    while count < RECORDS_PER_BATCH and length < 2 * CHARACTERS_PER_PIECE and (line := file.readline()):
        yield (record := _RECORD.validate_json(line))
        count, length = count + size_of(record), length + len(line)


def _finish(run: Import) -> None:
    """From here on the words are in the memories and their own sources alone, where erasure finds them."""
    drop_file(run)
    if run.dry_run:
        Seen.objects.filter(run=run).delete()
    run.stage = Import.Stage.DONE
    run.source.status = Source.Status.FAILED if run.damage else Source.Status.READY


def drop_file(run: Import) -> None:
    if run.file:
        run.file.delete()
        run.file = None


def _save(run: Import) -> None:
    source = run.source
    source.attempts, source.error = 0, run.damage if source.status == Source.Status.FAILED else ""
    source.save(update_fields=["status", "attempts", "error", "passages", "passages_derived"])
    run.save()
