"""Database work for the handlers that run beside Django, on the event loop."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from django.db import connection

Result = TypeVar("Result")


async def on_thread(work: Callable[..., Result], *arguments: Any) -> Result:
    def run() -> Result:
        try:
            return work(*arguments)
        finally:
            connection.close()  # No Django request ends here to hand the connection back to the pool.

    return await anyio.to_thread.run_sync(run)
