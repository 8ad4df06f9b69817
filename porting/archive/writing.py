"""The archive as a stream of zip bytes. The same data gives the same bytes."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from accounts.errors import Unavailable
from porting.archive import layout
from porting.archive.gathering import FILE, Fields, rows_of
from porting.archive.reach import Reach
from porting.archive.rows import PARTS

_BLOCK_BYTES = 2**20


def _spelled(value: Any) -> str:
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else str(value)


# Not orjson: metadata may hold a number past 64 bits once the database has spelled it out.
as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_spelled).encode


class _Outlet:
    """Takes a zip's bytes, and cannot seek, so that they can leave as they come."""

    def __init__(self) -> None:
        self._written = BytesIO()

    def write(self, data: bytes) -> int:
        return self._written.write(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def taken(self) -> bytes:
        written, self._written = self._written, BytesIO()
        return written.getvalue()


def archive_of(reach: Reach) -> Iterator[bytes]:
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:
        for _ in _Writer(reach, archive).steps():
            yield outlet.taken()
    yield outlet.taken()


class _Writer:
    def __init__(self, reach: Reach, archive: ZipFile) -> None:
        self.reach, self.archive = reach, archive
        self.counts = Counter(dict.fromkeys(PARTS, 0))
        self.lost_files = 0

    def steps(self) -> Iterator[None]:
        """Write everything, and pause after each piece."""
        for part in PARTS:
            yield from self._part(part)
        manifest = {"format": layout.FORMAT, "version": layout.VERSION, "counts": self.counts}
        manifest |= {"withheld_notes": self.reach.count_notes(portable=False), "lost_files": self.lost_files}
        self.archive.writestr(_entry(layout.MANIFEST), json.dumps(manifest, indent=2) + "\n")

    def _part(self, part: str) -> Iterator[None]:
        lines: list[bytes] = []
        number = weight = 0
        for row in rows_of(self.reach, part):
            if FILE in row:
                weight += row["size"]
                yield from self._bytes_of(row)
            lines.append(as_json(row).encode() + b"\n")
            self.counts[part] += 1
            weight += len(lines[-1])
            if len(lines) == layout.ROWS_PER_MEMBER or weight >= layout.BYTES_PER_MEMBER:
                self.archive.writestr(_entry(layout.rows_member(part, number)), b"".join(lines))
                lines, number, weight = [], number + 1, 0
                yield
        if lines:
            self.archive.writestr(_entry(layout.rows_member(part, number)), b"".join(lines))
        yield

    def _bytes_of(self, row: Fields) -> Iterator[None]:
        if (content := opened(row)) is None:
            self.lost_files += 1
            return
        name = (
            layout.version_member(row["artifact"], row["number"])
            if "artifact" in row
            else layout.vault_member(row["id"])
        )
        entry = _entry(name)
        entry.file_size = row["size"]  # By which the zip knows whether it needs 64 bits.
        with content, self.archive.open(entry, "w") as member:
            while block := content.read(_BLOCK_BYTES):
                member.write(block)
                yield


def opened(row: Fields) -> IO[bytes] | None:
    """Take a row's bytes from it. None if the server has lost them, which must not cost the user all the rest."""
    try:
        content: IO[bytes] = row.pop(FILE)()
    except Unavailable:
        return None
    return content


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o600 << 16
    return entry
