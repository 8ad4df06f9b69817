from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb

if TYPE_CHECKING:
    from engram_client import options, replies


class SharingVerbs(Session):
    @verb
    def grant(self, to: str | Sequence[str], **terms: Unpack[options.Granting]) -> Steps[replies.Granted]:
        """Let each named user recall one `memory`, or yours in a `context` or `project` that are exposed to it."""
        return self._call("POST", "grants", to=to, **terms)

    @verb
    def preview_grant(self, *, limit: int | None = None, **target: Unpack[options.Target]) -> Steps[replies.Preview]:
        """What a grant would let go, and what it would hold back. Nothing is granted."""
        return self._call("POST", "grants/preview", limit=limit, **target)

    @listing
    def grants(
        self, *, to: str | None = None, received: bool | None = None, limit: int | None = None
    ) -> Pages[replies.Grant]:
        """What you share; with `received`, what others share with you."""
        return Pages("grants", limit, to=to, received=received)

    @verb
    def revoke(self, id: str) -> Steps[None]:
        """End a grant, a loan or a hand-off."""
        return self._call("DELETE", f"grants/{segment(id)}")

    @verb
    def audience(self, memory: str) -> Steps[replies.Audience]:
        """Who can read one of your memories now."""
        return self._call("GET", f"memories/{segment(memory)}/audience")

    @listing
    def reads(
        self, *, memory: str | None = None, reader: str | None = None, limit: int | None = None
    ) -> Pages[replies.Read]:
        """Who was shown which of your memories, and when."""
        return Pages("reads", limit, memory=memory, reader=reader)

    @verb
    def hand_off(
        self,
        to: str,
        *,
        notes: Sequence[str] | None = None,
        context: str | None = None,
        **lent: Unpack[options.Lending],
    ) -> Steps[replies.HandOff]:
        """Give one user a read-only snapshot of memories or working notes, for ten minutes by default."""
        return self._call("POST", "handoffs", to=to, notes=notes, context=context, **lent)

    @listing
    def handoffs(self, *, limit: int | None = None) -> Pages[replies.HandOff]:
        return Pages("handoffs", limit)

    @verb
    def delegate_task(
        self, name: str, *, project: str | None = None, **lent: Unpack[options.Lending]
    ) -> Steps[replies.NewTask]:
        """Make a sub-agent whose token reads only the named memories, until the task ends."""
        return self._call("POST", "tasks", name=name, project=project, **lent)

    @listing
    def tasks(self, *, limit: int | None = None) -> Pages[replies.Task]:
        return Pages("tasks", limit)

    @verb
    def task(self, id: str) -> Steps[replies.Task]:
        return self._call("GET", f"tasks/{segment(id)}")

    @verb
    def return_result(
        self, task: str, result: str, *, suggest: Sequence[str | options.Note] | None = None
    ) -> Steps[replies.Task]:
        """As the sub-agent, return a verbatim result, and notes that the task's creator may want to keep."""
        return self._call("POST", f"tasks/{segment(task)}/result", result=result, suggest=suggest)

    @verb
    def close_task(self, id: str) -> Steps[replies.Task]:
        """End a task and all of its sub-agent's access."""
        return self._call("POST", f"tasks/{segment(id)}/close")
