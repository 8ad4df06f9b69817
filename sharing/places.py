"""Where a caller may work, and what its names for projects and contexts refer to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor, Breadth, Place
from accounts.errors import Conflict, Invalid, NotFound, found
from accounts.ids import parse_id
from accounts.sql import fetch
from memories.folders import is_path, project_at
from memories.models import Context, Project
from sharing import keys

Site = TypeVar("Site", Project, Context)

_KEYWORDS = {"home": Breadth.HOME, "all": Breadth.ALL}
_HOW_TO_CREATE = "Projects are never created silently: create it first, with POST /api/v1/projects or in the Explorer."
_BOUND = "This token is bound to another place."


def is_keyword(project: str) -> bool:
    return project.lower() in _KEYWORDS


def working(actor: Actor, project: str | None = None, context: str | None = None, *, allow_all: bool = False) -> Actor:
    """The actor, placed for reading where the request says, else where its session or binding does."""
    breadth = _breadth(actor, project)
    if breadth == Breadth.ALL and project and not allow_all:
        raise Invalid("'all' serves recall and claim checks only. Name a project, or 'home'.", field="project")
    return replace(actor, place=_locate(actor, project, context, create=False), breadth=breadth)


def working_anywhere(actor: Actor, project: str | None = None, context: str | None = None) -> Actor:
    """For verbs that name memories by id: the session's project is no limit, though one in the request is."""
    placed = working(actor, project, context)
    return placed if project else replace(placed, breadth=Breadth.ALL)


def writing_place(actor: Actor, project: str | None = None, context: str | None = None) -> Place:
    """Where a write lands. Its context is created on first use, and stays open until the write commits."""
    if _breadth(actor, project) == Breadth.ALL:
        raise Invalid("A write lands in one place. Name a project, or 'home'.", field="project")
    place = _locate(actor, project, context, create=True)
    if actor.binding and place and not _binding_still_holds(actor):
        raise NotFound("place", "Access to the place that this token is bound to has ended.")
    hold_open(place)
    return place


def hold_open(place: Place) -> None:
    """Keep the place from being closed or deleted until this transaction ends."""
    if place.project and not fetch("SELECT 1 FROM memories_project WHERE id = %s FOR KEY SHARE", [place.project]):
        raise NotFound("project")
    if place.context:
        rows = fetch("SELECT closed_at FROM memories_context WHERE id = %s FOR KEY SHARE", [place.context])
        if not rows:
            raise NotFound("context")
        if rows[0][0]:
            raise Conflict("This context is closed.", code="context_closed", field="context")


def _breadth(actor: Actor, project: str | None) -> Breadth:
    return _KEYWORDS.get((project or actor.default_project or "").lower(), Breadth.HERE)


def _locate(actor: Actor, project: str | None, context: str | None, *, create: bool) -> Place:
    at_home = _breadth(actor, project) == Breadth.HOME
    if at_home and actor.binding.project:
        if not actor.include_home:
            raise NotFound("project", _BOUND)
        return Place()
    reference = next((name for name in (project, actor.default_project) if name and not is_keyword(name)), None)
    project_id = find_project(actor, reference).id if reference and not at_home else actor.binding.project
    context_reference = context or actor.default_context
    if not context_reference:
        return Place(project_id, actor.binding.context)

    site = _look_up_context(actor, context_reference, project_id, exactly=at_home or project_id is not None)
    if site is None and create:
        identity: dict[str, Any] = {"owner_id": actor.user_id, "project_id": project_id, "name": context_reference}
        site = Context.objects.get_or_create(**identity)[0]
    if site is None:
        return Place(project_id)
    if project and _breadth(actor, project) != Breadth.ALL and site.project_id != project_id:
        if context:
            raise Invalid("That context is not in that project.", field="context")
        return Place(project_id)
    return site.place


def find_project(actor: Actor, reference: str) -> Project:
    """The project that a name, `owner/name`, id or path refers to, if the actor may work in it."""
    candidates = _enterable(actor, _projects_called(actor, reference, "owner_id", [actor.user_id]))
    if not candidates:
        others = {actor.binding.project, *granted_places([actor.user_id])}
        candidates = _enterable(actor, _projects_called(actor, reference, "id", others))
    if len(candidates) > 1:
        raise Invalid("Several projects have this name. Say owner/name.", code="ambiguous", field="project")
    if not candidates:
        raise NotFound("project", _BOUND if actor.binding else _HOW_TO_CREATE)
    return candidates[0]


def _projects_called(actor: Actor, reference: str, column: str, among: Collection[UUID | None]) -> list[Project]:
    """The column finds the rows: no index on a name serves under row-level security, and many may share one."""
    if is_path(reference):
        project = project_at(actor.user_id, reference)
        return [project] if project else []
    owner, _, name = reference.rpartition("/")
    rows = fetch(
        f"""SELECT p.id, p.owner_id, p.name FROM memories_project p
            WHERE p.{column} = ANY(%(among)s::uuid[]) AND (p.id = %(id)s::uuid OR upper(p.name) = upper(%(name)s))
              AND upper(%(owner)s) IN ('', (SELECT upper(name) FROM accounts_user WHERE id = p.owner_id))""",
        {"among": [key for key in among if key], "id": parse_id(reference), "name": name, "owner": owner},
    )
    return [Project.from_db("default", ["id", "owner_id", "name"], row) for row in rows]


def find_context(actor: Actor, reference: str, project: str | None = None) -> Context:
    """The existing context that an id or the actor's own name refers to, if the actor may work in it."""
    project_id = _locate(replace(actor, default_context=None), project, None, create=False).project
    return found(_look_up_context(actor, reference, project_id, exactly=bool(project)), "context")


def _look_up_context(actor: Actor, reference: str, project_id: UUID | None, *, exactly: bool) -> Context | None:
    """None means a name that is free to use. One name can serve in several projects."""
    context_id = parse_id(reference)
    rows = fetch(
        """SELECT id, owner_id, project_id FROM memories_context
           WHERE id = %(id)s::uuid OR (name = %(name)s AND (owner_id = %(user)s OR id = %(bound)s::uuid))""",
        {"id": context_id, "name": reference, "user": actor.user_id, "bound": actor.binding.context},
    )
    candidates = _enterable(actor, [Context.from_db("default", ["id", "owner_id", "project_id"], row) for row in rows])
    if context_id or actor.binding.context:
        return found(next(iter(candidates), None), "context")
    here = [context for context in candidates if context.project_id == project_id]
    if here or exactly:
        return next(iter(here), None)
    if len(candidates) > 1:
        raise Invalid("You have contexts of this name in several projects. Name the project.", code="ambiguous")
    return next(iter(candidates), None)


def _enterable(actor: Actor, sites: Sequence[Site]) -> list[Site]:
    bound_to = (actor.binding.project, actor.binding.context)
    inside = [site for site in sites if site.id in bound_to or actor.binding.holds(site.place)]
    open_doors = _admitted(actor, actor.user_id, {site.id: site.owner_id for site in inside})
    return [site for site in inside if site.id in open_doors]


def _binding_still_holds(actor: Actor) -> bool:
    place_id = actor.binding.context or actor.binding.project
    table = "memories_context" if actor.binding.context else "memories_project"
    return bool(
        _admitted(actor, actor.user_id, dict(fetch(f"SELECT id, owner_id FROM {table} WHERE id = %s", [place_id])))
    )


def _admitted(actor: Actor, user_id: UUID, owners: Mapping[UUID, UUID | None]) -> set[UUID]:
    """Of these places, each with its owner, the ones where the user may work.

    A token works where it is bound for as long as its user, or one who answers for that user, may work there. So a
    binding to a context never opens a project that was closed to them all.
    """
    family = [actor.user_id, *actor.lineage]
    bound = owners.keys() & {actor.binding.project, actor.binding.context}
    owned = {place for place, owner in owners.items() if owner in (family if place in bound else [user_id])}
    return owned | granted_places([user_id], owners.keys() - bound - owned) | granted_places(family, bound - owned)


def granted_places(users: Sequence[UUID], among: Collection[UUID | None] | None = None) -> set[UUID]:
    """The projects and contexts on which one of these users holds a grant, or to which one is pinned."""
    if among is not None and not among:
        return set()
    params = {"users": list(users), "among": None if among is None else list(among), "now": timezone.now()}
    return {place_id for (place_id,) in fetch(_granted_places_sql(), params)}


@cache
def _granted_places_sql() -> str:
    def held(grain: str, table: str) -> str:
        target = "NULL" if grain == "memory" else "g.content_object_id"
        relevant = f"NOT {keys.UNPINNED}" if grain == "memory" else "true"
        return f"""SELECT unnest(ARRAY[{target}, g.pin_project_id, g.pin_context_id]) FROM {table} g
                   WHERE g.user_id = ANY(%(users)s) AND {relevant} AND {keys.in_force(grain)}"""

    return f"""SELECT DISTINCT id FROM ({keys.each_grain(held)}) granted(id)
               WHERE id IS NOT NULL AND (%(among)s::uuid[] IS NULL OR id = ANY(%(among)s::uuid[]))"""


def nameable(actor: Actor, places: Collection[tuple[UUID | None, UUID | None]]) -> set[UUID | None]:
    """Of these (place id, its owner's id), the ids whose names the actor may be told."""
    own = {place for place, owner in places if owner == actor.user_id}
    others = {place: owner for place, owner in places if place and place not in own}
    return own | _admitted(actor, actor.overseer or actor.user_id, others)


def workable_projects(actor: Actor) -> QuerySet[Project]:
    if actor.binding.project:
        return _if_enterable(actor, Project.objects.filter(id=actor.binding.project))
    return Project.objects.none() if actor.binding else Project.objects.filter(_own_or_granted(actor))


def workable_contexts(actor: Actor) -> QuerySet[Context]:
    if actor.binding.context:
        return _if_enterable(actor, Context.objects.filter(id=actor.binding.context))
    return Context.objects.filter(_own_or_granted(actor), in_binding(actor, context="id"))


def _if_enterable(actor: Actor, bound_place: QuerySet[Site]) -> QuerySet[Site]:
    return bound_place if _enterable(actor, list(bound_place)) else bound_place.none()


def _own_or_granted(actor: Actor) -> Q:
    return Q(owner_id=actor.user_id) | Q(id__in=granted_places([actor.user_id]))


def in_binding(actor: Actor, *, project: str = "project_id", context: str = "context_id") -> Q:
    """Confines rows with these two columns to the token's binding, if it has one."""
    if actor.binding.context:
        return Q(**{context: actor.binding.context})
    return Q(**{project: actor.binding.project}) if actor.binding else Q()
