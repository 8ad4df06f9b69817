from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from engram_client.encoding import segment
from engram_client.errors import foreign_reply
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from datetime import datetime

    from engram_client import accounting

EVENTS_AT_ONCE = 5000


class _Lines(Pages[Any]):
    """JSON Lines, which go on after the last id."""

    def fetch(self, session: Session) -> Steps[list[Any]]:
        wanted = min(self.left, EVENTS_AT_ONCE)
        response = yield from session._exchange("GET", self.path, {**self.filters, "limit": wanted})
        try:
            events = [json.loads(line) for line in response.body.splitlines()]
        except ValueError:
            raise foreign_reply(response) from None
        self.left = self.left - wanted if len(events) == wanted else 0
        self.filters["after"] = events[-1]["id"] if events else None
        return events


class TrailVerbs(Session):
    @listing
    def events(
        self,
        *,
        agent: str | None = None,
        type: str | None = None,
        since: datetime | str | None = None,
        limit: int | None = None,
    ) -> Pages[accounting.Event]:
        """Your events, or an agent's of yours, oldest first. `type` is one, or a family such as "vault"."""
        return _Lines("trail/events", limit, agent=agent, type=type, since=since)

    @verb
    def receipt(self, event: str) -> Steps[accounting.Receipt]:
        """Proof of an event, which `engram verify` checks with no server."""
        return self._call("GET", f"trail/events/{segment(event)}/receipt")

    @verb
    def trail(self) -> Steps[accounting.Trail]:
        """The installation's signer, and the latest checkpoint of your organization's log."""
        return self._call("GET", "trail")

    @verb
    def consistency_proof(self, since: int, until: int | None = None) -> Steps[accounting.Consistency]:
        """Proof that the log has only grown since the checkpoint of size `since`."""
        return self._call("GET", "trail/consistency", since=since, until=until)

    @verb
    def check_trail(self) -> Steps[accounting.TrailCheck]:
        """As an admin, compare every sealed audit row with the log. It stops at the first stretch with `faults`."""
        stretch: dict[str, Any] = {"next": 0, "faults": []}
        while stretch["next"] is not None and not stretch["faults"]:
            stretch = yield from self._call("GET", "trail/check", start=stretch["next"])
        return {"size": stretch["size"], "waiting": stretch["waiting"], "faults": stretch["faults"]}
