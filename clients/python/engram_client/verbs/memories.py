from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from engram_client.encoding import segment
from engram_client.messages import Steps
from engram_client.session import Pages, Session, listing, verb
from engram_client.verbs.keeping import as_kept

if TYPE_CHECKING:
    from engram_client import options, replies


class MemoryVerbs(Session):
    @verb
    def recall(self, query: str, **how: Unpack[options.Recalling]) -> Steps[replies.Recalled]:
        """The memories that best answer a query. With confidence `none` the list is empty."""
        return self._call("POST", "recall", query=query, **how)

    @listing
    def memories(self, **filters: Unpack[options.MemoryFilters]) -> Pages[replies.Memory]:
        """What you can read, newest first."""
        return Pages("memories", **filters)

    @verb
    def memory(self, id: str, **place: Unpack[options.Place]) -> Steps[replies.Memory]:
        return self._call("GET", f"memories/{segment(id)}", **place)

    @verb
    def update_memory(self, id: str, **changes: Unpack[options.Traits]) -> Steps[replies.Memory]:
        """Change anything but a memory's text and owner."""
        return self._call("PATCH", f"memories/{segment(id)}", **changes)

    @verb
    def set_exposure(self, memories: Sequence[str], exposure: options.Exposure) -> Steps[dict[str, Any]]:
        return self._call("POST", "memories/exposure", memories=memories, exposure=exposure)

    @verb
    def delete_memory(self, id: str, **place: Unpack[options.Place]) -> Steps[replies.Erased]:
        """Erase a memory for good. The reply lists the sources that still hold its words."""
        return self._call("DELETE", f"memories/{segment(id)}", **place)

    @verb
    def brief(
        self, task: str | None = None, *, budget_tokens: int | None = None, **place: Unpack[options.Place]
    ) -> Steps[replies.Brief]:
        """What an agent should load at the start of a task."""
        return self._call("POST", "brief", task=task, budget_tokens=budget_tokens, **place)

    @verb
    def ask(self, question: str, **place: Unpack[options.Place]) -> Steps[replies.Answer]:
        """An answer that cites memories. With no language model on the server, it is the best excerpts."""
        return self._call("POST", "ask", question=question, **place)

    @verb
    def check(self, claim: str, **place: Unpack[options.Place]) -> Steps[replies.Checked]:
        """Whether what you can read supports a claim, contradicts it, or does not say."""
        return self._call("POST", "check", claim=claim, **place)

    @verb
    def correct(self, id: str, note: str, **how: Unpack[options.Correcting]) -> Steps[replies.Kept]:
        """Replace a memory. The new one takes its project, context and exposure."""
        return as_kept((yield from self._call("POST", f"memories/{segment(id)}/correct", note=note, **how)))

    @verb
    def retire(self, id: str) -> Steps[replies.Memory]:
        return self._call("POST", f"memories/{segment(id)}/retire")

    @verb
    def restore(self, id: str) -> Steps[replies.Memory]:
        return self._call("POST", f"memories/{segment(id)}/restore")

    @verb
    def feedback(self, id: str, signal: Literal["positive", "negative"]) -> Steps[replies.Memory]:
        return self._call("POST", f"memories/{segment(id)}/feedback", signal=signal)

    @verb
    def history(self, id: str) -> Steps[replies.History]:
        """Every change in one of your memories, and its earlier and later versions."""
        return self._call("GET", f"memories/{segment(id)}/history")
