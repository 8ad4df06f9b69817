from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, TypedDict

from engram_client.errors import Invalid
from engram_client.messages import Steps
from engram_client.session import Session, verb


class ExportSummary(TypedDict):
    memories: int
    sources: int
    files: int
    file_bytes: int
    vault_objects: int
    scoped_notes: int
    withheld_notes: int


class Exported(ExportSummary):
    file: str
    format: str
    bytes: int
    # Those that the server could not read.
    lost_files: int


class ExportVerbs(Session):
    @verb
    def export(
        self, file: str | os.PathLike[str], *, format: str = "archive", project: str | None = None
    ) -> Steps[Exported]:
        """Write your own data to a file that only you can read, as an "archive" or as "yaml". It is whole or absent."""
        target = Path(file).resolve()
        if target.exists() and not target.is_file():
            raise Invalid(f"{file} is not an ordinary file.")
        summary: Any = yield from self._call("GET", "export/summary", project=project)
        draft = target.with_name(f".engram-{os.urandom(6).hex()}.partial")
        draft.touch(0o600, exist_ok=False)
        try:
            yield from self._save(draft, "GET", "export", format=format, project=project)
            summary |= {"file": os.fspath(file), "format": format, "bytes": draft.stat().st_size}
            summary["lost_files"] = _lost_files(draft) if format == "archive" else 0
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return summary  # type: ignore[no-any-return]

    @verb
    def export_summary(self, *, project: str | None = None) -> Steps[ExportSummary]:
        """What an export would hold."""
        return self._call("GET", "export/summary", project=project)


def _lost_files(archive: Path) -> int:
    from zipfile import ZipFile  # Hooks import this module, and never export.

    with ZipFile(archive) as members:
        return int(json.loads(members.read("manifest.json"))["lost_files"])
