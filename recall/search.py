"""Searches what an actor may read."""

import logging
from collections.abc import Sequence

from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import Unavailable
from memories.embedding.files import ModelUnavailable
from memories.index.versions import live_versions
from recall import candidates
from recall.gathering import some_of_store, whole_store
from recall.matching import Match
from recall.question import understand
from recall.ranking import Ranking, rank
from recall.scope import Scope, scope_of
from recall.signals.graph import names_to_follow
from recall.weights import fitted_weights

logger = logging.getLogger(__name__)

CANDIDATES = 24  # from each way of finding them, or the caller's limit if that is more


def search(
    actor: Actor,
    query: str,
    *,
    limit: int = 10,
    tags: Sequence[str] = (),
    type: str | None = None,
    explain: bool = False,
) -> Ranking:
    versions = live_versions()
    if not versions:
        return Ranking()
    try:
        question = understand(query, versions[0].encoder, timezone.now())
        match = _match(scope_of(actor, versions[0], question, tags, type), limit)
        return rank(match, fitted_weights(question.encoder.has_words), limit, explain) if match else Ranking()
    except ModelUnavailable as error:  # its message holds the operator's paths and addresses
        logger.error("%s", error)
        raise Unavailable("The embedding model cannot be used. The server's log says why.") from error


def nearest(actor: Actor, query: str, count: int, *, exact: bool = False) -> list[int]:
    """The serials that the vector search of a large store proposes, or that an exact scan would. For benchmarks."""
    version = live_versions()[0]
    question = understand(query, version.encoder, timezone.now())
    scope = scope_of(actor, version, question)
    if exact:
        return candidates.by_exact_scan(scope, count)
    return candidates.by_vector(scope, candidates.take_census(scope), count)


def _match(scope: Scope, limit: int) -> Match | None:
    pool = whole_store(scope)
    if pool is None:
        return _match_candidates(scope, max(limit, CANDIDATES))
    return Match(scope.question, pool) if pool else None


def _match_candidates(scope: Scope, wanted: int) -> Match | None:
    census = candidates.take_census(scope)
    found = [
        candidates.by_terms(scope, census, wanted),
        candidates.by_vector(scope, census, wanted),
        candidates.by_dates(scope, wanted // 2),
    ]
    surrounded = {serial for serials in found for serial in serials[:CANDIDATES]}
    pool = some_of_store(scope, surrounded.union(*found), surrounded)
    if not pool or not census.memories:  # revoked or erased since they were counted
        return None
    match = Match(scope.question, pool, census)
    return _widened(scope, match)


def _widened(scope: Scope, match: Match) -> Match:
    """With the candidates that only a first pool can point to: it tells which terms are names, and whose."""
    names = names_to_follow(match)
    spoken = candidates.by_speaker(scope, match, CANDIDATES)
    linked = candidates.by_names(scope, names) if names else []
    if not spoken and not linked:
        return match
    known = match.pool.found["serial"].tolist()
    more = some_of_store(scope, {*spoken, *linked}, surrounded=spoken, known=known)
    return Match(match.question, match.pool + more, match.census)
