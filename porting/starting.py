"""Taking an upload in. What is plainly not importable is refused at once, and a worker does the rest."""

from typing import IO

from django.conf import settings
from django.core.files import File

from accounts.actor import Actor
from accounts.errors import Invalid
from accounts.sql import insert
from memories.artifacts.readers.document import Unreadable
from memories.files import keep_file
from memories.models import Source
from memories.queue import nudge
from porting.models import Import
from porting.reading import refuse_unknown
from porting.repair import encodable
from porting.restorers import RESTORERS
from porting.unpacking import Upload


def start(actor: Actor, run: Import, file: File[bytes]) -> None:
    source = run.source
    source.text, source.passages, run.size = encodable(file.name or "upload"), 0, file.size
    try:
        _choose_stage(actor, run, file)
    except Unreadable as cause:
        raise Invalid(encodable(str(cause)), code="not_importable", field="file") from None
    insert([source])
    file.seek(0)
    run.file = keep_file(source.owner_id, file, source)
    run.save(force_insert=True)
    nudge(source)


def upload_of(source: Source, stream: IO[bytes], date_order: str = "") -> Upload:
    limit = settings.ENGRAM_IMPORT_MAX_UNPACKED_MB * 2**20
    return Upload(stream, source.text, limit, date_order, str(settings.FILE_UPLOAD_TEMP_DIR))


def _choose_stage(actor: Actor, run: Import, file: File[bytes]) -> None:
    if not file.size or file.file is None:
        raise Unreadable("This file is empty.")
    upload = upload_of(run.source, file.file)
    archive = upload.archive
    restorer = archive and next((restorer for restorer in RESTORERS if restorer.recognize(archive)), None)
    if archive and restorer:
        restorer.admit(actor, archive)
        run.stage, run.formats = Import.Stage.RESTORING, [restorer.NAME]
    else:
        refuse_unknown(upload)
        run.stage = Import.Stage.READING
