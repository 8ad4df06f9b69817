"""The CPU time that rate limits and metrics add to a request. It needs no database, since they ask none."""

import asyncio
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from benchmarks.options import parser_for
from benchmarks.report import Measure, Report
from engram_site.core.project import set_up_django

REQUESTS = 50_000


async def _answer(scope: Scope, receive: Receive, send: Send) -> None:
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body"})


async def _milliseconds(app: ASGIApp) -> float:
    async def send(message: Message) -> None:
        assert message.get("status", 200) == 200

    async def receive() -> Message:
        return {"type": "http.request"}

    headers = [
        (b"host", b"localhost"),
        (b"content-type", b"text/json"),
        (b"authorization", b"Bearer egm_1_" + b"0" * 48),
    ]
    scope = {"type": "http", "method": "POST", "path": "/api/v1/recall", "headers": headers, "client": ("127.0.0.1", 1)}
    began = time.process_time()
    for _ in range(REQUESTS):
        await app(dict(scope), receive, send)
    return (time.process_time() - began) * 1000 / REQUESTS


def main() -> None:
    options = parser_for(__doc__).parse_args()
    set_up_django()
    from engram_site.operations.door import Door

    added = asyncio.run(_milliseconds(Door(_answer))) - asyncio.run(_milliseconds(_answer))
    Report("Limits and metrics", [Measure("CPU added to a request (ms)", added, at_most=0.05)]).publish(options.json)


if __name__ == "__main__":
    main()
