"""Keeping exact bytes. A file lives as long as its `StoredFile` row: delete the row, or its source, to erase it."""

import os
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from accounts.audit import audit
from accounts.errors import Unavailable
from accounts.ids import parse_id
from accounts.models import User
from accounts.sql import take_turns
from memories.cids import cid_of
from memories.models import Source, StoredFile

_ABANDONED_AFTER_SECONDS = 3600


class DurableStorage(FileSystemStorage):
    """A file is on the disk before the row that names it commits."""

    def _save(self, name: str, content: File[Any]) -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        for path in (Path(self.path(saved)), Path(self.path(saved)).parent):
            sync_to_disk(path)
        return saved


def sync_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def keep_file(owner_id: UUID, content: IO[bytes] | File[bytes], source: Source | None = None) -> StoredFile:
    """Store a whole stream. An upload that is already on disk is moved, so read it from `open_file` afterwards."""
    file = content if isinstance(content, File) else File(content)
    stored = StoredFile.objects.create(owner_id=owner_id, source=source, cid=cid_of(file), size=file.size)
    # Until this transaction ends, the sweep would see a file without a row.
    take_turns("file", stored.id)
    default_storage.save(stored.path, file)
    return stored


def open_file(stored: StoredFile) -> IO[bytes]:
    try:
        return default_storage.open(stored.path)
    except FileNotFoundError:
        raise Unavailable("The server's storage lacks this file. Restore it from a backup.", code="file_lost") from None


def remove_folder_of(owner_id: UUID) -> None:
    if default_storage.exists(str(owner_id)):
        shutil.rmtree(default_storage.path(str(owner_id)))


def folders_of_owners() -> list[UUID]:
    names = default_storage.listdir("")[0] if default_storage.exists("") else []
    return [owner_id for name in names if (owner_id := parse_id(name))]


def remove_orphans(owner_ids: Iterable[UUID]) -> None:
    """Remove the files that a crash or a rollback left without a row.

    It looks only in the folders of known users, so a core that is pointed at another database removes nothing.
    """
    for owner_id in User.objects.filter(id__in=owner_ids).values_list("id", flat=True):
        present = {file_id for name in default_storage.listdir(str(owner_id))[1] if (file_id := parse_id(name))}
        for file_id in present - set(StoredFile.objects.filter(owner_id=owner_id).values_list("id", flat=True)):
            take_turns("file", file_id)
            if not StoredFile.objects.filter(id=file_id).exists():
                default_storage.delete(f"{owner_id}/{file_id}")
                audit(None, "file.swept", file_id)


def remove_abandoned_uploads() -> None:
    """Django removes its copy of an upload when the request ends, unless the process is killed first."""
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).glob("*.upload*"):
        if path.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
            path.unlink(missing_ok=True)
