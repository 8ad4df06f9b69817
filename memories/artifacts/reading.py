"""One step of reading a file. All but small text files are read in a process of their own, with limits, so that no
file can crash the worker, exhaust its memory or keep its other threads waiting."""

import os
import resource
import signal
import subprocess
import sys
from dataclasses import dataclass
from importlib import import_module
from typing import IO

import orjson

from memories.artifacts.cutting import Piece, cut
from memories.artifacts.readers.document import MAX_CHARACTERS, Document, Unreadable, refuse_longer
from memories.artifacts.readers.formats import TEXT_FORMATS, Format

MAX_CPU_SECONDS = 60
MAX_MEMORY = 2 * 2**30
_SMALL_BYTES = 2**16
_REFUSED = 3
_TOO_HARD = "This file is damaged, or too complex to read in the time and memory allowed. Split it, or export it again."
# Others come from outside, as at a shutdown, and are worth another try.
_SIGNALS_OF_A_BAD_FILE = {signal.SIGXCPU, signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGTRAP}


@dataclass(frozen=True)
class Reading:
    pieces: list[Piece]
    # The words of a format that is not text itself.
    text: str
    title: str
    pages: int
    pages_without_text: int
    next_page: int | None


def read_step(file: IO[bytes], size: int, format: Format, page: int) -> Reading:
    if format in TEXT_FORMATS and size <= _SMALL_BYTES:
        return _read(file, format, page)
    command = [sys.executable, "-P", "-m", "memories.artifacts.reading", format, str(page)]
    done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode == _REFUSED:
        raise Unreadable(done.stdout.decode())
    if -done.returncode in _SIGNALS_OF_A_BAD_FILE:
        raise Unreadable(_TOO_HARD)
    done.check_returncode()
    fields = orjson.loads(done.stdout)
    return Reading(**fields | {"pieces": [Piece(**piece) for piece in fields["pieces"]]})


def _read(file: IO[bytes], format: Format, page: int) -> Reading:
    document = _document(file, format, page)
    refuse_longer(sum(len(block.text) for block in document.blocks))
    text = "" if format in TEXT_FORMATS else "".join(f"{block.text}\n\n" for block in document.blocks if block.text)
    pieces = list(cut(document))
    return Reading(pieces, text, document.title, document.pages, document.pages_without_text, document.next_page)


def _document(file: IO[bytes], format: Format, page: int) -> Document:
    # Only the reader that is needed is loaded, which keeps PDFium out of the worker.
    reader = import_module(f"memories.artifacts.readers.{format}")
    if format in TEXT_FORMATS:
        data = file.read(MAX_CHARACTERS + 1)
        if len(data) > MAX_CHARACTERS:
            raise Unreadable(f"This is not a PDF or docx file, and text may have {MAX_CHARACTERS // 10**6} MB at most.")
        document: Document = reader.read(data)
    else:
        document = reader.read(file, page) if format == Format.PDF else reader.read(file)
    return document


def _read_standard_input(format: str, page: str) -> None:
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS + 5))
    if sys.platform == "linux":  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        sys.stdout.buffer.write(orjson.dumps(_read(sys.stdin.buffer, Format(format), int(page))))
    except (Unreadable, MemoryError, RecursionError) as error:
        sys.stdout.buffer.write((str(error) if isinstance(error, Unreadable) else _TOO_HARD).encode())
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _read_standard_input(*sys.argv[1:])
