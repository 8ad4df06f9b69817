"""The files of an upload. A zip is read where it lies, so none of its paths ever reaches the disk."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from io import BufferedReader, RawIOBase
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from porting.formats.file import File, Refused

MAX_FILES = 100_000
# Deflate reaches 1,000 on a run of one byte, and about 10 on prose.
MAX_RATIO = 500
DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)

_ANY_RATIO_UP_TO = 64 * 2**20
_LEAVES = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)")
_CLUTTER = re.compile(r"(?:^|/)(?:(?:__MACOSX|\.git|\.obsidian|\.trash|node_modules)/|\._|\.DS_Store$)")
_ENCRYPTED = 0x1
_LARGEST_DIRECTORY = 250 * MAX_FILES
_TOO_MANY = f"The zip holds too many files: {MAX_FILES:,} at most. Import it in parts."


@dataclass
class Upload:
    stream: IO[bytes]
    name: str
    # The most bytes that it may unpack to.
    limit: int
    date_order: str = ""
    # Where a zip inside the zip is unpacked.
    scratch: str | None = None

    @cached_property
    def archive(self) -> ZipFile | None:
        """The zip that it is, once checked."""
        return _checked(self.stream, self.limit) if _is_zip(self.stream) else None

    def outer_files(self) -> Iterator[File]:
        if self.archive:
            yield from self._members(self.archive)
        else:
            yield File(self.name, lambda: BufferedReader(_Cursor(self.stream)), None, self.date_order)

    def files(self) -> Iterator[File]:
        room = self.limit - (unpacked_size(self.archive) if self.archive else 0)
        for file in self.outer_files():
            if not (self.archive and is_nested(file.name)):
                yield file
                continue
            with self._unpacked(file, room) as inner:
                room -= unpacked_size(inner)
                yield from self._members(inner, f"{file.name}/")

    def _members(self, archive: ZipFile, folder: str = "") -> Iterator[File]:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not _CLUTTER.search(member.filename):
                yield File(folder + member.filename, partial(archive.open, member), _modified(member), self.date_order)

    @contextmanager
    def _unpacked(self, file: File, room: int) -> Iterator[ZipFile]:
        with TemporaryFile(dir=self.scratch) as copy:
            try:
                with file.open() as packed:
                    shutil.copyfileobj(packed, copy)
            except DAMAGE:
                raise Refused(f"{file.name} is damaged. Download it again.") from None
            yield _checked(copy, room)


def is_nested(name: str) -> bool:
    """Large exports come as zips in a zip. Office files are zips too, and of no use here."""
    return name.lower().endswith(".zip")


def unpacked_size(archive: ZipFile) -> int:
    """No member yields more than it declares."""
    return sum(member.file_size for member in archive.infolist())


def _is_zip(stream: IO[bytes]) -> bool:
    stream.seek(0)
    return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _checked(stream: IO[bytes], limit: int) -> ZipFile:
    packed = stream.seek(0, 2)
    try:
        # Opening a zip loads its whole directory, and no public function tells how large that is.
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > _LARGEST_DIRECTORY:  # type: ignore[attr-defined]
            raise Refused(_TOO_MANY)
        archive = ZipFile(stream)
    except (*DAMAGE, ValueError, OSError):
        raise Refused("The zip is damaged or cut short. Download it again.") from None
    members, size = archive.infolist(), unpacked_size(archive)
    if len(members) > MAX_FILES:
        raise Refused(_TOO_MANY)
    if size > limit:
        raise Refused(f"The zip unpacks to more than the limit of {limit // 2**20:,} MB. Import it in parts.")
    if size > max(_ANY_RATIO_UP_TO, MAX_RATIO * packed):
        raise Refused(f"The zip unpacks to more than the limit of {MAX_RATIO} times its size.")
    for member in members:
        if _LEAVES.search(member.filename):
            raise Refused(f"The zip holds a path that leaves the archive: {member.filename[:200]!r}.")
        if member.flag_bits & _ENCRYPTED:
            raise Refused("The zip is encrypted. Unpack it, and import the folder.")
        # Python unpacks the other methods without a bound on memory.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refused("The zip uses an unusual compression. Unpack it, and import the folder.")
    return archive


def _modified(member: ZipInfo) -> datetime | None:
    # A zip that knows no time says 1980.
    with suppress(ValueError):
        return datetime(*member.date_time, tzinfo=UTC) if member.date_time[0] > 1980 else None
    return None


class _Cursor(RawIOBase):
    """A place of its own in a stream that several read, and that outlives them."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._at = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._stream.seek(self._at)
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
