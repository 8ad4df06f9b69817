"""Work that must happen however a transaction ends, such as recording the refusal that rolled it back.

It waits for the end and takes no second connection: with the pool full, each request would wait for another's.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger(__name__)

_waiting: ContextVar[list[Callable[[], None]] | None] = ContextVar("aftermath", default=None)


def afterwards(step: Callable[[], None]) -> None:
    """Run `step` once the outermost `tenant` block has ended, or now if there is none. It opens its own."""
    waiting = _waiting.get()
    if waiting is None:
        step()
    else:
        waiting.append(step)


@contextmanager
def aftermath() -> Iterator[None]:
    if _waiting.get() is not None:
        yield
        return
    steps: list[Callable[[], None]] = []
    marker = _waiting.set(steps)
    try:
        yield
    finally:
        _waiting.reset(marker)
        for step in steps:
            try:
                step()
            except Exception:
                # The caller is owed the outcome of its own work.
                logger.exception("A step after a transaction failed")
