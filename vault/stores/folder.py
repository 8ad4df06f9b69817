from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from memories.files import sync_to_disk

_DRAFT = ".part"


class FolderStorage(FileSystemStorage):
    """A file is replaced whole or not at all, and is on the disk when `save` returns."""

    def __init__(self, location: str) -> None:
        super().__init__(location, allow_overwrite=True)

    def _save(self, name: str, content: File[Any]) -> str:
        draft, final = Path(self.path(name + _DRAFT)), Path(self.path(name))
        try:
            super()._save(name + _DRAFT, content)  # type: ignore[misc]
            sync_to_disk(draft)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
        sync_to_disk(final.parent)
        return name

    def delete(self, name: str) -> None:
        super().delete(name)
        super().delete(name + _DRAFT)  # A crash may have left one.

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        folders, files = super().listdir(path)
        return folders, [name for name in files if not name.endswith(_DRAFT)]
