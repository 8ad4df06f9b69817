"""The two clients. They differ only in how they send and wait."""

import time
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any, Self, Unpack

from engram_client.errors import Unreachable
from engram_client.messages import Request, Result, Steps, Transport
from engram_client.session import Pages
from engram_client.verbs import Verbs

if TYPE_CHECKING:
    from engram_client.options import SessionOptions


class Engram(Verbs):
    """A blocking client. Threads may share one."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        transport: Transport | None = None,
        **options: "Unpack[SessionOptions]",
    ) -> None:
        super().__init__(url, token, **options)
        if transport is None:
            from engram_client.pooled import Pooled

            transport = Pooled(self.url)
        self._transport = transport

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _run(self, steps: Steps[Result]) -> Result:
        outcome: object = None
        while not isinstance(step := _advance(steps, outcome), StopIteration):
            try:
                outcome = self._transport.send(step) if isinstance(step, Request) else time.sleep(step)  # type: ignore[func-returns-value]
            except Unreachable as error:
                outcome = error
        return step.value  # type: ignore[no-any-return]

    def _iterate(self, pages: Pages[Any]) -> Iterator[Any]:
        while pages.left > 0:
            yield from self._run(pages.fetch(self))


class AsyncEngram(Verbs):
    """The same methods for asyncio."""

    def __init__(self, url: str | None = None, token: str | None = None, **options: "Unpack[SessionOptions]") -> None:
        from engram_client.pooled import AsyncPooled

        super().__init__(url, token, **options)
        self._transport = AsyncPooled(self.url)

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _run(self, steps: Steps[Result]) -> Result:
        from asyncio import sleep

        outcome: object = None
        while not isinstance(step := _advance(steps, outcome), StopIteration):
            try:
                outcome = await (self._transport.send(step) if isinstance(step, Request) else sleep(step))
            except Unreachable as error:
                outcome = error
        return step.value  # type: ignore[no-any-return]

    async def _iterate(self, pages: Pages[Any]) -> AsyncIterator[Any]:
        while pages.left > 0:
            for item in await self._run(pages.fetch(self)):
                yield item


def _advance(steps: Steps[Any], outcome: object) -> Request | float | StopIteration:
    try:
        return steps.throw(outcome) if isinstance(outcome, Unreachable) else steps.send(outcome)
    except StopIteration as end:
        return end
