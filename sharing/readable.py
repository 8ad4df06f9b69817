"""The inner wall: the only statement of who may read what. Nothing is cached, so a revoke holds from its commit."""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import BooleanField, F, Func, QuerySet
from django.utils import timezone

from accounts.actor import Ability, Actor, Breadth
from accounts.sql import fetch
from memories.models import Memory
from sharing import keys

_ID_TYPES = {"memory": "bigint", "context": "uuid", "project": "uuid"}
# In characters of an array of ids, as Postgres spelled it. It hashes a constant, and searches a parameter row by row.
_INLINE_FROM = 200
_IN_HOME = "{m}.project_id IS NULL"
_IN_PROJECT = "{m}.project_id = %(r_project)s"
_IN_CONTEXT = "{m}.context_id = %(r_context)s"
_WORKING_HERE = "{m}.tier = 'working' AND {m}.context_id = %(r_working_in)s AND {m}.created_at > %(r_working_since)s"
_KNOWN_THEN = "least({m}.stated_at, {m}.created_at) <= %(r_as_of)s"
_HELD_THEN = """'retired' IS DISTINCT FROM (
    SELECT status FROM memories_transition WHERE memory_id = {m}.serial AND effective_at <= %(r_as_of)s
      AND event IN ('retired', 'superseded', 'restored') ORDER BY id DESC LIMIT 1)"""


@dataclass(frozen=True)
class Readable:
    """The memories that one actor may read, as a condition on the memory table's own columns."""

    condition: str
    params: dict[str, Any]
    # Everyone whose memories may be among them.
    owners: tuple[UUID, ...]

    def where(self, alias: str) -> str:
        return self.condition.replace("{m}", alias)

    @property
    def memories(self) -> QuerySet[Memory]:
        return Memory.objects.filter(_Within(self))


def readable(actor: Actor, *, retired: bool = False) -> Readable:
    """What `actor` may read where it works, as `sharing.places.working` decides. With `retired`, its own past too."""
    actor.require(Ability.RECALL)
    own = reachable_own(actor)
    params, owners, borrowed = dict(own.params), {actor.user_id: None}, []
    for n, (grain, owner, pinned, objects) in enumerate(_held_grants(actor)):
        ids = f"'{objects}'" if len(objects) > _INLINE_FROM else f"%(r_objects{n})s"
        objects_sql = f"ANY({ids}::{_ID_TYPES[grain]}[])"
        reach = keys.reaches(grain, m="{m}", owner=f"%(r_owner{n})s", object=objects_sql)
        borrowed.append(f"({reach})" if pinned or not actor.binding else f"({reach} AND {_in_binding(actor)})")
        params |= {f"r_owner{n}": owner, f"r_objects{n}": objects}
        owners[owner] = None
    # No grant reaches a retired memory, whatever time the borrower asks about.
    own_status = _HELD_THEN if actor.as_of else "true" if retired else keys.BELIEVED
    condition = f"({own.condition} AND {own_status})"
    if borrowed:
        condition += f" OR ({keys.BELIEVED} AND ({' OR '.join(borrowed)}))"
    if actor.as_of:
        condition, params = f"({condition}) AND {_KNOWN_THEN}", params | {"r_as_of": actor.as_of}
    return Readable(f"({condition})", params, tuple(owners))


def reachable_own(actor: Actor) -> Readable:
    """The actor's own part of `readable`, retired memories included: what it may change, share or erase."""
    place = actor.binding or actor.place
    params: dict[str, Any] = {"r_reader": actor.user_id, "r_project": place.project, "r_context": place.context}
    tiers = "{m}.tier = 'lasting'"
    if actor.place.context:
        tiers = f"({tiers} OR {_WORKING_HERE})"
        oldest = timezone.now() - timedelta(days=settings.ENGRAM_WORKING_MEMORY_DAYS)
        params |= {"r_working_in": actor.place.context, "r_working_since": oldest}
    return Readable(f"({{m}}.owner_id = %(r_reader)s AND {tiers} AND {_own_places(actor)})", params, (actor.user_id,))


def _own_places(actor: Actor) -> str:
    if actor.breadth == Breadth.HOME:
        return _IN_HOME if actor.include_home or not actor.binding else "false"
    if actor.binding:
        return f"({_in_binding(actor)} OR {_IN_HOME})" if actor.include_home else _in_binding(actor)
    if actor.breadth == Breadth.HERE and actor.place.project:
        return f"({_IN_PROJECT} OR {_IN_HOME})"
    return "true"


def _in_binding(actor: Actor) -> str:
    return _IN_CONTEXT if actor.binding.context else _IN_PROJECT


def _held_grants(actor: Actor) -> list[tuple[Any, ...]]:
    if actor.breadth == Breadth.HOME:
        return []
    place = actor.place if actor.binding.holds(actor.place) else actor.binding
    held = fetch(
        _held_grants_sql(),
        {"reader": actor.user_id, "now": timezone.now(), "project": place.project, "context": place.context},
    )
    # A responsible person sees what their agent knows and what they lent it, never what it borrowed from others.
    return [row for row in held if row[1] == actor.overseer] if actor.overseer else held


@cache
def _held_grants_sql() -> str:
    # The ids travel as one array literal, so a thousand grants cost Python no more than one.
    return keys.each_grain(
        lambda grain, table: (
            f"""
            SELECT '{grain}', g.owner_id, NOT {keys.UNPINNED}, array_agg(g.content_object_id)::text
            FROM {table} g
            WHERE g.user_id = %(reader)s AND ({keys.UNPINNED} OR {keys.PINNED_HERE}) AND {keys.in_force(grain)}
            GROUP BY 2, 3"""
        )
    )


class _Within(Func):
    """A `Readable` as an ORM filter. It follows the memory table's alias, so it also works in subqueries."""

    _PLACEHOLDER = re.compile(r"%\((\w+)\)s")

    def __init__(self, allowed: Readable) -> None:
        super().__init__(F("serial"), output_field=BooleanField())
        self.allowed = allowed

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **options: Any) -> tuple[str, tuple[Any, ...]]:
        serial, _ = compiler.compile(self.get_source_expressions()[0])
        sql = self.allowed.where(serial.rpartition(".")[0])
        params = tuple(self.allowed.params[name] for name in self._PLACEHOLDER.findall(sql))
        return self._PLACEHOLDER.sub("%s", sql), params
