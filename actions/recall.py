"""Asking a question of what the caller may read."""

from collections.abc import Sequence
from typing import Literal

from accounts.actor import Ability, Actor
from actions.base import Reply, action
from actions.showing import Memory, shown_fields
from recall.search import search
from sharing.places import working


class Hit(Memory):
    score: float
    signals: dict[str, float] | None = None


class Recalled(Reply):
    confidence: Literal["strong", "weak", "none"]
    results: list[Hit]


@action(Ability.RECALL, writes=False)
def recall(
    actor: Actor,
    *,
    query: str,
    project: str | None = None,
    context: str | None = None,
    limit: int = 10,
    budget_tokens: int | None = None,
    tags: Sequence[str] = (),
    type: str | None = None,
    explain: bool = False,
) -> Recalled:
    """The memories that best answer a query. With confidence `none` the list is empty."""
    actor = working(actor, project, context, allow_all=True)
    ranking = search(actor, query, limit=limit, tags=tags, type=type, explain=explain)
    shown = shown_fields(actor, [hit.serial for hit in ranking.hits], via="recall")
    results = [
        Hit(**shown[hit.serial], score=hit.score, **({"signals": hit.signals} if explain else {}))
        for hit in ranking.hits
        if hit.serial in shown
    ]
    return Recalled(confidence=ranking.confidence, results=results)
