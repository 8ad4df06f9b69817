"""An import's first step: the whole upload is read into a file of records, which then takes its place.

It can take minutes, so it holds no transaction. If its worker dies, another starts it again.
"""

import signal
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO

import orjson
from django.conf import settings

from porting.reading import TOO_HARD, Summary, read_upload
from porting.unpacking import Upload, is_nested, unpacked_size

PULSE_SECONDS = 3
_SMALL_BYTES = 2**16


def spool() -> IO[bytes]:
    return TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


def read_into(records: IO[bytes], upload: Upload, size: int, is_wanted: Callable[[], bool]) -> Summary | None:
    """None if the import was undone meanwhile. All but small files are read in a process of their own."""
    if size <= _SMALL_BYTES and _unpacks_small(upload):
        return read_upload(upload, records)
    arguments = [records.fileno(), upload.name, upload.limit, upload.date_order, upload.scratch]
    command = [sys.executable, "-P", "-m", "porting.reading", *map(str, arguments)]
    with subprocess.Popen(command, stdin=upload.stream, stdout=subprocess.PIPE, pass_fds=[records.fileno()]) as reader:
        try:
            return _awaited(reader, is_wanted)
        finally:
            reader.kill()


def _unpacks_small(upload: Upload) -> bool:
    archive = upload.archive
    return not archive or (unpacked_size(archive) <= _SMALL_BYTES and not any(map(is_nested, archive.namelist())))


def _awaited(reader: "subprocess.Popen[bytes]", is_wanted: Callable[[], bool]) -> Summary | None:
    while True:
        try:
            output, _ = reader.communicate(timeout=PULSE_SECONDS)
            break
        except subprocess.TimeoutExpired:
            if not is_wanted():
                return None
    if reader.returncode == -signal.SIGXCPU:
        return Summary(damage=TOO_HARD)
    if reader.returncode:
        raise subprocess.CalledProcessError(reader.returncode, "porting.reading")
    return Summary(**orjson.loads(output))
