from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import options, replies


class AccountVerbs(Session):
    @verb
    def whoami(self) -> Steps[replies.Identity]:
        return self._call("GET", "whoami")

    @verb
    def create_agent(self, name: str) -> Steps[replies.NewAgent]:
        """Make an agent with a memory of its own. Its token is shown once."""
        return self._call("POST", "agents", name=name)

    @listing
    def agents(self, *, removed: bool | None = None, limit: int | None = None) -> Pages[replies.Agent]:
        return Pages("agents", limit, removed=removed)

    @verb
    def pause_agent(self, id: str) -> Steps[replies.Agent]:
        return self._call("POST", f"agents/{segment(id)}/pause")

    @verb
    def resume_agent(self, id: str) -> Steps[replies.Agent]:
        return self._call("POST", f"agents/{segment(id)}/resume")

    @verb
    def remove_agent(self, id: str) -> Steps[replies.Agent]:
        return self._call("DELETE", f"agents/{segment(id)}")

    @listing
    def agent_memories(
        self, id: str, *, limit: int | None = None, **place: Unpack[options.Place]
    ) -> Pages[replies.Memory]:
        """What your agent can read there of its own memories and of yours."""
        return Pages(f"agents/{segment(id)}/memories", limit, **place)

    @verb
    def create_token(self, label: str, **reach: Unpack[options.Issuing]) -> Steps[replies.NewToken]:
        """Issue a token that reaches no further than yours. It is shown once."""
        return self._call("POST", "tokens", label=label, **reach)

    @listing
    def tokens(self, *, limit: int | None = None) -> Pages[replies.Token]:
        return Pages("tokens", limit)

    @verb
    def revoke_token(self, id: str) -> Steps[None]:
        return self._call("DELETE", f"tokens/{segment(id)}")

    @verb
    def export_subject(self) -> Steps[dict[str, Any]]:
        """With a service token: all that this client's subject kept."""
        return self._call("GET", "subject/export")

    @verb
    def erase_subject(self) -> Steps[replies.Erased]:
        """With a service token: erase this client's subject, and all that it kept."""
        return self._call("DELETE", "subject")

    @listing
    def users(
        self, *, name: str | None = None, kind: str | None = None, limit: int | None = None
    ) -> Pages[replies.User]:
        """The people and agents whom you can share with."""
        return Pages("users", limit, name=name, kind=kind)

    @verb
    def set_admin(self, person: str, admin: bool) -> Steps[replies.User]:
        return self._call("PATCH", f"users/{segment(person)}", admin=admin)

    @verb
    def disable_person(self, person: str) -> Steps[replies.User]:
        return self._call("POST", f"users/{segment(person)}/disable")

    @verb
    def enable_person(self, person: str) -> Steps[replies.User]:
        return self._call("POST", f"users/{segment(person)}/enable")

    @verb
    def end_shares(self, person: str) -> Steps[dict[str, int]]:
        """As an admin, end all that a disabled person and their agents shared."""
        return self._call("POST", f"users/{segment(person)}/end-shares")

    @verb
    def invite(self, name: str, *, admin: bool | None = None) -> Steps[replies.NewInvitation]:
        """As an admin, make a one-time link with which a new person joins."""
        return self._call("POST", "invitations", name=name, admin=admin)

    @listing
    def invitations(self, *, limit: int | None = None) -> Pages[replies.Invitation]:
        return Pages("invitations", limit)

    @verb
    def withdraw_invitation(self, id: str) -> Steps[None]:
        return self._call("DELETE", f"invitations/{segment(id)}")
