"""Reading an archive's members, none of which is trusted."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from django.conf import settings
from pydantic import ValidationError

from memories.artifacts.readers.document import Unreadable
from memories.cids import cid_of
from porting.archive import layout
from porting.archive.landing import Skip
from porting.archive.rows import PARTS, Row
from porting.records import Remark

_LARGEST_MANIFEST = 2**16
_DEEPEST = 32
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def manifest_of(archive: ZipFile) -> dict[str, Any] | None:
    """None for any other zip."""
    try:
        if archive.getinfo(layout.MANIFEST).file_size > _LARGEST_MANIFEST:
            return None
        manifest = json.loads(archive.read(layout.MANIFEST))
    except (KeyError, ValueError, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == layout.FORMAT else None


def members_of(archive: ZipFile) -> list[str]:
    """Those that hold rows, in the order of an import."""
    order = {part: number for number, part in enumerate(PARTS)}
    names = {name: part for name in archive.namelist() if (part := layout.part_of(name)) in order and part}
    return sorted(names, key=lambda name: (order[names[name]], name))


def rows_in(archive: ZipFile, member: str, kind: type[Row]) -> Iterator[Row | Remark]:
    if archive.getinfo(member).file_size > layout.LARGEST_MEMBER:
        raise Unreadable(f"{member} is larger than {layout.LARGEST_MEMBER // 2**20} MB, which no export writes.")
    lines = archive.read(member).rstrip().split(b"\n", layout.ROWS_PER_MEMBER)
    if len(lines) > layout.ROWS_PER_MEMBER:
        raise Unreadable(f"{member} has more than {layout.ROWS_PER_MEMBER} lines, which no export writes.")
    for number, line in enumerate(lines, start=1):
        where = f"{member}, line {number}"
        try:
            given = json.loads(line) if line.strip() else None
            if given is not None and (fields := _storable(given, _DEEPEST)) != given:
                yield Remark("repaired", "A NUL or a broken character was replaced.", where)
            yield from [] if given is None else [kind.model_validate(fields)]
        except ValidationError as error:
            yield Remark("skipped", f"Its `{next(iter(error.errors()[0]['loc']), 'line')}` is missing or wrong.", where)
        except (ValueError, RecursionError):
            yield Remark("skipped", "The line is not JSON, or nests too deeply.", where)


def _storable(value: Any, depth: int) -> Any:
    if depth < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {_storable(name, depth): _storable(inner, depth - 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner, depth - 1) for inner in value]
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


@contextmanager
def content_of(archive: ZipFile, member: str, cid: str, most: int) -> Iterator[IO[bytes]]:
    try:
        size = archive.getinfo(member).file_size
    except KeyError:
        raise Skip("The archive lacks its file.") from None
    if size > most:
        raise Skip(f"Its file is larger than {most // 2**20:,} MB.")
    with archive.open(member) as packed, TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as content:
        shutil.copyfileobj(packed, content)
        if cid_of(content) != cid:
            raise Skip("Its file's bytes are not those that were exported.")
        yield content
