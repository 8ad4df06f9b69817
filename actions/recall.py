"""Asking a question of what the caller may read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from accounts.actor import Ability, Actor, Breadth
from actions.base import Reply, action
from actions.showing import Memory, show, shown_fields
from memories.reinforcement import record_use
from recall import ranking
from recall.aliases import with_aliases
from recall.budget import count_tokens
from recall.claims import check_claim
from recall.links import follow_links
from recall.search import search
from sharing.places import working
from sharing.readable import readable

RELIED_ON = 3
# The most that activation adds to a score, so that it only ever breaks a near-tie.
ACTIVATION_EFFECT = 0.02


class Hit(Memory):
    score: float
    # With `all`: one of your own from another project than the one that you work in.
    elsewhere: bool = False
    signals: dict[str, float] | None = None


class Recalled(Reply):
    confidence: Literal["strong", "weak", "none"]
    results: list[Hit]


class Checked(Reply):
    verdict: Literal["supported", "contradicted", "unknown"]
    evidence: list[Memory]


@action(Ability.RECALL, writes=False)
def recall(
    actor: Actor,
    *,
    query: str,
    project: str | None = None,
    context: str | None = None,
    limit: int = 10,
    budget_tokens: int | None = None,
    as_of: datetime | None = None,
    tags: Sequence[str] = (),
    type: str | None = None,
    explain: bool = False,
    browsing: bool = False,
) -> Recalled:
    """The memories that best answer a query. With confidence `none` the list is empty."""
    actor = replace(working(actor, project, context, allow_all=True), as_of=as_of)
    found = search(actor, with_aliases(actor, query), limit=limit, tags=tags, type=type, explain=explain)
    hits = follow_links(actor, found.hits, add_missing=not tags and not type)[:limit]
    if budget_tokens:
        hits = _within_budget(actor, hits, budget_tokens)
    shown = shown_fields(actor, [hit.serial for hit in hits], via="recall")
    results = _in_final_order(
        {hit.serial: _result(hit, shown[hit.serial], explain) for hit in hits if hit.serial in shown}
    )
    _label_other_projects(actor, results)
    if not (browsing or as_of or actor.overseer):
        top = [serial for serial in list(results)[:RELIED_ON] if not results[serial].borrowed]
        own = [serial for serial, result in results.items() if not result.borrowed]
        record_use(own, close=top, relied_on=top if found.confidence == "strong" else ())
    return Recalled(confidence=found.confidence, results=list(results.values()))


@action(Ability.RECALL, writes=False)
def check(actor: Actor, *, claim: str, project: str | None = None, context: str | None = None) -> Checked:
    """Whether your memories support or contradict a claim, with the evidence."""
    actor = working(actor, project, context, allow_all=True)
    verdict, serials = check_claim(actor, claim)
    return Checked(verdict=verdict, evidence=show(actor, serials, via="check"))


def _within_budget(actor: Actor, hits: Sequence[ranking.Hit], budget: int) -> list[ranking.Hit]:
    """The best hits whose texts fit. One that is too long makes way for shorter ones after it."""
    texts = dict(readable(actor).memories.filter(serial__in=[h.serial for h in hits]).values_list("serial", "text"))
    fitting = []
    for hit in hits:
        cost = count_tokens(texts.get(hit.serial, ""))
        if cost <= budget:
            fitting.append(hit)
            budget -= cost
    return fitting


def _result(hit: ranking.Hit, fields: dict[str, Any], explain: bool) -> Hit:
    lift = 1 - ACTIVATION_EFFECT * (1 - round(fields.get("activation", 0.8), 1))
    result = Hit(**fields, score=round(hit.score * lift, 4))
    if explain:
        result.signals = hit.signals
    return result


def _in_final_order(results: dict[int, Hit]) -> dict[int, Hit]:
    scores = {result.id: result.score for result in results.values()}
    for result in results.values():
        result.score = min([result.score, *(scores[rival] for rival in result.disputed_by if rival in scores)])
    return dict(sorted(results.items(), key=lambda item: -item[1].score))


def _label_other_projects(actor: Actor, results: dict[int, Hit]) -> None:
    if actor.breadth == Breadth.ALL and actor.place.project and results:
        own = readable(actor).memories.filter(serial__in=results, owner=actor.user_id, project__isnull=False)
        for serial in own.exclude(project=actor.place.project).values_list("serial", flat=True):
            results[serial].elsewhere = True
