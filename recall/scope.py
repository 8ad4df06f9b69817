"""The memories that one search may touch, as SQL. Every statement of a search is built from a `Scope`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from accounts.actor import Actor, Breadth
from accounts.sql import fetch
from memories.index.keys import posting_keys
from memories.index.literals import halfvec
from memories.index.versions import Version
from recall.question import Question
from sharing.readable import readable

ELSEWHERE = 0.85  # the factor on the score of a memory from another project
DORMANT = 0.95
IMPORTANCE_EFFECT = 0.1  # an importance of 0.9 against one of 0.5 is worth 4%
NEUTRAL_IMPORTANCE = 0.7


@dataclass(frozen=True)
class Scope:
    version: Version
    question: Question
    owners: tuple[UUID, ...]
    condition: str  # on the memory `m`
    standing: str  # the factor on its score
    params: dict[str, Any]

    def admits(self, serial: str) -> str:
        """A condition on any serial. As a scalar subquery it stays one look-up for each row, in the rows' order."""
        return f"(SELECT true FROM memories_memory m WHERE m.serial = {serial} AND {self.condition})"

    def posting_keys(self, term_key: int) -> list[int]:
        return [key for owner in self.owners for key in posting_keys(self.version.id, owner, [term_key])]

    def fetch(self, sql: str, **params: Any) -> list[tuple[Any, ...]]:
        if "%(vector)s" in sql:  # The others need not wait for the model.
            params["vector"] = halfvec(self.question.encoded.vector)
        return fetch(sql, self.params | params)


def scope_of(
    actor: Actor, version: Version, question: Question, tags: Sequence[str] = (), type: str | None = None
) -> Scope:
    allowed = readable(actor)
    conditions = [allowed.where("m")]
    if tags:  # only their owner sees tags, so they never select a borrowed memory
        conditions.append("m.owner_id = %(reader)s AND m.tags @> %(tags)s::text[]")
    if type:
        conditions.append("m.type = %(type)s")
    params = {
        "reader": actor.user_id,
        "project": actor.place.project,
        "tags": list(tags),
        "type": type,
    }
    return Scope(version, question, allowed.owners, " AND ".join(conditions), _standing(actor), allowed.params | params)


def _standing(actor: Actor) -> str:
    """Where a memory is kept and how it is used are its owner's to know, so they never rank a borrowed one."""
    factors = [
        f"(1 + {IMPORTANCE_EFFECT}::float8 * (m.importance - {NEUTRAL_IMPORTANCE}::float8))",
        f"CASE m.status WHEN 'dormant' THEN {DORMANT}::float8 ELSE 1 END",
    ]
    if actor.breadth == Breadth.ALL and actor.place.project:
        factors.append(f"CASE WHEN m.project_id <> %(project)s THEN {ELSEWHERE}::float8 ELSE 1 END")
    return f"CASE WHEN m.owner_id = %(reader)s THEN {' * '.join(factors)} ELSE 1 END"
