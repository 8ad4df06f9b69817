from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import File, Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import replies

    class ReportLine(TypedDict):
        kind: Literal["left_out", "skipped", "repaired"]
        reason: str
        count: int
        where: list[str]

    class Import(replies.Source):
        filename: str
        formats: list[str]
        dry_run: bool
        stage: str
        progress: float
        counts: dict[str, int]
        report: list[ReportLine]

    class Undone(TypedDict):
        id: str
        finished: bool
        erased: int

    class Importing(TypedDict, total=False):
        project: str | None
        exposure: str | None
        dry_run: bool | None
        instructs: bool | None
        date_order: Literal["dmy", "mdy"] | None


class ImportVerbs(Session):
    @verb
    def start_import(self, file: File, **importing: Unpack[Importing]) -> Steps[Import]:
        """Import a file or zip, given as a path or as (name, bytes). `wait_for` its id until it can be recalled."""
        return self._upload("imports", file, **importing)

    @listing
    def imports(self, *, limit: int | None = None) -> Pages[Import]:
        return Pages("imports", limit)

    @verb
    def get_import(self, id: str) -> Steps[Import]:
        """Its progress, what it added, and what it skipped and why."""
        return self._call("GET", f"imports/{segment(id)}")

    @verb
    def resume_import(self, id: str) -> Steps[Import]:
        return self._call("POST", f"imports/{segment(id)}/resume")

    @verb
    def undo_import(self, id: str) -> Steps[Undone]:
        """Stop it and erase all that it brought. Of a large one, a worker erases the rest."""
        return self._call("POST", f"imports/{segment(id)}/undo")
