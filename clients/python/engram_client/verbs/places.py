from __future__ import annotations

from typing import TYPE_CHECKING, Any

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import replies


class PlaceVerbs(Session):
    @verb
    def create_project(
        self, name: str, *, folder: str | None = None, remote: str | None = None
    ) -> Steps[replies.Project]:
        return self._call("POST", "projects", name=name, folder=folder, remote=remote)

    @listing
    def projects(self, *, limit: int | None = None) -> Pages[replies.Project]:
        """The projects that you may work in."""
        return Pages("projects", limit)

    @verb
    def project(self, id: str) -> Steps[replies.Project]:
        return self._call("GET", f"projects/{segment(id)}")

    @verb
    def update_project(
        self, id: str, *, name: str | None = None, remote: str | None = None, default_exposure: str | None = None
    ) -> Steps[replies.Project]:
        changes = {"name": name, "remote": remote, "default_exposure": default_exposure}
        return self._call("PATCH", f"projects/{segment(id)}", **changes)

    @verb
    def delete_project(self, id: str) -> Steps[replies.Erased]:
        """Erase a project with all that you kept in it."""
        return self._call("DELETE", f"projects/{segment(id)}")

    @verb
    def add_folder(self, project: str, folder: str) -> Steps[replies.Project]:
        """Let any path inside a folder name this project."""
        return self._call("POST", f"projects/{segment(project)}/folders", folder=folder)

    @verb
    def forget_folder(self, project: str, folder: str) -> Steps[replies.Project]:
        """Forget a folder as an address. The memories stay."""
        return self._call("DELETE", f"projects/{segment(project)}/folders", folder=folder)

    @verb
    def offer_project(self, project: str, to: str) -> Steps[replies.Transfer]:
        """Offer a project to a successor. Nothing moves until they accept."""
        return self._call("POST", f"projects/{segment(project)}/transfer", to=to)

    @listing
    def transfers(self, *, limit: int | None = None) -> Pages[replies.Transfer]:
        return Pages("transfers", limit)

    @verb
    def accept_transfer(self, id: str, *, name: str | None = None) -> Steps[dict[str, Any]]:
        return self._call("POST", f"transfers/{segment(id)}/accept", name=name)

    @verb
    def cancel_transfer(self, id: str) -> Steps[None]:
        return self._call("DELETE", f"transfers/{segment(id)}")

    @verb
    def create_context(self, name: str, *, project: str | None = None) -> Steps[replies.Context]:
        """Start a conversation, session or task. A context that exists is returned."""
        return self._call("POST", "contexts", name=name, project=project)

    @listing
    def contexts(self, *, project: str | None = None, limit: int | None = None) -> Pages[replies.Context]:
        return Pages("contexts", limit, project=project)

    @verb
    def close_context(self, id: str, *, project: str | None = None) -> Steps[replies.Context]:
        """Close a context: it refuses writes, and what is pinned to it ends."""
        return self._call("POST", f"contexts/{segment(id)}/close", project=project)

    @verb
    def delete_context(self, id: str, *, project: str | None = None) -> Steps[replies.Erased]:
        """Erase a context with all that you kept in it."""
        return self._call("DELETE", f"contexts/{segment(id)}", project=project)
