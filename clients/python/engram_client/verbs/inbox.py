from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import options, replies


class InboxVerbs(Session):
    @verb
    def suggest(
        self, items: Sequence[str | options.Note], *, to: str | None = None, **place: Unpack[options.Place]
    ) -> Steps[replies.Recap]:
        """Offer notes to a user, who decides. By default they go to whoever you work for, or to yourself."""
        return self._call("POST", "suggest", items=items, to=to, **place)

    @verb
    def reflect(
        self, recap: str | Sequence[str] | None = None, **place: Unpack[options.Keeping]
    ) -> Steps[replies.Reflected]:
        """Keep your own recap of a context. With none, Engram drafts one and suggests it."""
        return self._call("POST", "reflect", recap=recap, **place)

    @listing
    def inbox(self, **filters: Unpack[options.InboxFilters]) -> Pages[replies.Recap]:
        """What waits for your decision, newest first."""
        return Pages("inbox", **filters)

    @verb
    def accept(
        self, recap: str, items: Sequence[str | options.Choice] | None = None, **landing: Unpack[options.Landing]
    ) -> Steps[replies.Accepted]:
        """Accept a whole entry, or the named items with your edits."""
        return self._call("POST", f"recaps/{segment(recap)}/accept", items=items, **landing)

    @verb
    def reject(self, recap: str, items: Sequence[str] | None = None) -> Steps[replies.Recap]:
        return self._call("POST", f"recaps/{segment(recap)}/reject", items=items)
