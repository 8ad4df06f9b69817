import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def private_draft(target: Path) -> Iterator[IO[bytes]]:
    """A file for its owner's eyes only, which takes the place of `target` once it is whole and on the disk."""
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".engram-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)
