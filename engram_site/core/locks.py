"""File locks. The kernel frees one when its last holder ends, so none goes stale in a crash or a reboot."""

import fcntl
import time
from pathlib import Path
from typing import BinaryIO

from engram_site.core.errors import CoreError


def lock(file: Path, *, patience: float) -> BinaryIO:
    """The open file, locked until it is closed here and in every child that was given it."""
    stream = file.open("ab")
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                stream.close()
                raise CoreError(
                    f"Another process holds {file}. A core in another container, or one started before this folder "
                    "was moved, may be using it. Stop that one, or set another ENGRAM_HOME."
                ) from None
            time.sleep(0.05)
        else:
            return stream
