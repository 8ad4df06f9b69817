from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from engram_client.encoding import segment
from engram_client.errors import StillPending
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import options, replies


class KeepingVerbs(Session):
    @verb
    def remember(self, note: str, **traits: Unpack[options.Remembering]) -> Steps[replies.Kept]:
        """Keep a note. It is recallable when this returns, unless the reply says `pending`."""
        return as_kept((yield from self._call("POST", "remember", note=note, **traits)))

    @verb
    def remember_batch(self, items: Sequence[options.Note]) -> Steps[list[replies.Kept]]:
        """Keep up to 1,000 notes: all of them or none."""
        reply = yield from self._call("POST", "remember/batch", items=items)
        return [as_kept(result) for result in reply["results"]]

    @verb
    def record_conversation(
        self, messages: Sequence[options.Message], **place: Unpack[options.Keeping]
    ) -> Steps[replies.Source]:
        """Keep a transcript in a context. Sending it again adds only what is new."""
        return self._call("POST", "conversations", messages=messages, **place)

    @verb
    def observe(self, messages: Sequence[options.Observed], **place: Unpack[options.Keeping]) -> Steps[replies.Source]:
        """Take the user's side of a chat into a context's working memory. What lasts is consolidated later."""
        return self._call("POST", "observe", messages=messages, **place)

    @verb
    def source(self, id: str) -> Steps[replies.Source]:
        return self._call("GET", f"sources/{segment(id)}")

    @verb
    def wait_for(self, id: str, timeout: float = 120) -> Steps[replies.Source]:
        """A source, once its status is `ready` or `failed`."""
        deadline, pause = time.monotonic() + timeout, 0.02
        while True:
            source: replies.Source = yield from self._call("GET", f"sources/{segment(id)}")
            if source["status"] != "pending":
                return source
            if time.monotonic() > deadline:
                raise StillPending(f"Source {id} is kept, but was not ready to recall within {timeout:g} s.")
            yield (pause := min(pause * 1.5, 1))

    @listing
    def sources(
        self, *, status: str | None = None, channel: str | None = None, limit: int | None = None
    ) -> Pages[replies.Source]:
        return Pages("sources", limit, status=status, channel=channel)

    @verb
    def delete_source(self, id: str) -> Steps[replies.Erased]:
        """Erase a source and what was derived from it."""
        return self._call("DELETE", f"sources/{segment(id)}")


def as_kept(reply: Any) -> replies.Kept:
    """One shape for callers, whether the server derived the note at once or answered with its source."""
    if "memories" in reply:
        return reply  # type: ignore[no-any-return]
    return {"memories": [], "conflicts": [], "visible_to": reply["visible_to"], "pending": reply["id"]}
