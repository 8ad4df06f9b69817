from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import File, Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import options, replies


class DocumentVerbs(Session):
    @verb
    def save_artifact(self, file: File, **saving: Unpack[options.Saving]) -> Steps[replies.Saved]:
        """Keep a document, given as a path or as (name, bytes), to be mined into memories. `id` adds a version."""
        return self._upload("artifacts", file, **saving)

    @verb
    def save_article(self, text: str, **saving: Unpack[options.Saving]) -> Steps[replies.Saved]:
        """Keep Markdown in the same way."""
        return self._call("POST", "artifacts", text=text, **saving)

    @listing
    def artifacts(self, *, limit: int | None = None, **place: Unpack[options.Place]) -> Pages[replies.Artifact]:
        return Pages("artifacts", limit, **place)

    @verb
    def artifact_content(self, id: str, *, version: int | None = None) -> Steps[bytes]:
        """The exact bytes that were saved."""
        return (yield from self._exchange("GET", f"artifacts/{segment(id)}/content", {"version": version})).body

    @verb
    def delete_artifact(self, id: str) -> Steps[replies.Erased]:
        return self._call("DELETE", f"artifacts/{segment(id)}")
