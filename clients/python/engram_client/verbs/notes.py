from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import replies


class NoteVerbs(Session):
    @verb
    def create_note(
        self, title: str, body: str, *, scope: str | Mapping[str, str] | None = None, purpose: str | None = None
    ) -> Steps[replies.ScopedNote]:
        """Write guidance in exact words for a scope, such as `{"kind": "organization"}`, which is the default."""
        return self._call("POST", "notes", title=title, body=body, scope=scope, purpose=purpose)

    @listing
    def notes(self, *, scope: str | None = None, limit: int | None = None) -> Pages[replies.ScopedNote]:
        return Pages("notes", limit, scope=scope)
