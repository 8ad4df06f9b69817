from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Q

from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Conflict, Forbidden, Invalid, NotFound
from accounts.ids import parse_id
from accounts.sql import fetch
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first
from actions.naming import user_names
from actions.sources import Erased
from actions.vault_copies import copies_where
from memories import models
from memories.folders import is_path, normal_path, normal_remote
from memories.models import Folder, WideDefault
from sharing import departures
from sharing.places import find_project, is_keyword, workable_projects

_OWN_SETTINGS = """
    SELECT ARRAY(SELECT path::text FROM memories_folder WHERE user_id = %(me)s AND project_id = p.id ORDER BY path),
           EXISTS(SELECT FROM memories_widedefault WHERE user_id = %(me)s AND project_id = p.id)
    FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY p(id, place) ORDER BY place"""


class Project(Reply):
    id: UUID
    name: str
    owner: str
    remote: str | None
    # These two are the caller's own.
    folders: list[str]
    default_exposure: Literal["narrowest", "project"]
    created_at: datetime


@action(Ability.WRITE)
def create_project(actor: Actor, *, name: str, folder: str | None = None, remote: str | None = None) -> Project:
    """Start a project, optionally tied to a folder and a git remote."""
    actor.require_unbound()
    with unique_name(name):
        project = models.Project.objects.create(
            owner_id=actor.user_id, name=name, remote=normal_remote(remote) if remote else ""
        )
    if folder:
        _register(actor, project, folder)
    audit(actor, "project.created", project.id)
    return _describe_one(actor, project.id)


@action(writes=False)
def list_projects(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Project]:
    """The projects that you may work in."""
    projects, next_cursor = newest_first([workable_projects(actor)], cursor, limit)
    return Page[Project](results=_describe(actor, projects), next=next_cursor)


@action(writes=False)
def get_project(actor: Actor, *, id: str) -> Project:
    """One project, by id or name."""
    return _describe_one(actor, find_project(actor, id).id)


@action(Ability.WRITE)
def update_project(
    actor: Actor, *, id: str, name: str | None = None, remote: str | None = None, default_exposure: str | None = None
) -> Project:
    """Rename a project or set its remote, as its owner; or choose the default exposure of your own writes in it."""
    project = find_own_project(actor, id) if name or remote is not None else _find_whole(actor, id)
    stored = models.Project.objects.filter(id=project.id)
    if name:
        with unique_name(name):
            stored.update(name=name)
    if remote is not None:
        stored.update(remote=remote and normal_remote(remote))
    if default_exposure == "project":
        actor.require(Ability.SHARE)
        WideDefault.objects.get_or_create(user_id=actor.user_id, project=project)
    elif default_exposure:
        WideDefault.objects.filter(user_id=actor.user_id, project=project).delete()
    audit(actor, "project.changed", project.id, default_exposure=default_exposure)
    return _describe_one(actor, project.id)


@action(Ability.WRITE)
def add_folder(actor: Actor, *, id: str, folder: str) -> Project:
    """Let any path inside a folder name this project."""
    actor.require_unbound()
    project = find_project(actor, id)
    _register(actor, project, folder)
    audit(actor, "project.folder_added", project.id)
    return _describe_one(actor, project.id)


@action(Ability.WRITE)
def forget_folder(actor: Actor, *, id: str, folder: str) -> Project:
    """Forget a folder as an address. The project and its memories stay."""
    project = _find_whole(actor, id)
    if not Folder.objects.filter(user_id=actor.user_id, project=project, path=normal_path(folder)).delete()[0]:
        raise NotFound("folder")
    audit(actor, "project.folder_forgotten", project.id)
    return _describe_one(actor, project.id)


@action(Ability.ERASE)
def delete_project(actor: Actor, *, id: str) -> Erased:
    """Erase a project with all that you kept in it. Other users' memories move to their homes, as private."""
    project = find_own_project(actor, id)
    project_id = project.id
    copies = copies_where(actor, Q(project=project, owner=actor.user_id))
    erased = departures.delete_project(actor, project)
    audit(actor, "project.deleted", project_id, memories=erased)
    return Erased(erased=erased, remaining_sources=[]).leaving(copies)


def find_own_project(actor: Actor, reference: str) -> models.Project:
    project = _find_whole(actor, reference)
    if project.owner_id != actor.user_id:
        raise Forbidden("Only the project's owner can do this.", code="not_owner")
    return project


def _find_whole(actor: Actor, reference: str) -> models.Project:
    project = find_project(actor, reference)
    if actor.binding.context:
        actor.require_unbound()
    return project


@contextmanager
def unique_name(name: str) -> Iterator[None]:
    if "/" in name or is_keyword(name) or is_path(name) or parse_id(name):
        raise Invalid("A project's name has no '/', and is neither 'home' nor 'all'.", field="name")
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise Conflict(f"You already have a project called '{name}'.", code="name_taken", field="name") from None


def _register(actor: Actor, project: models.Project, folder: str) -> None:
    row, _ = Folder.objects.get_or_create(
        user_id=actor.user_id, path=normal_path(folder), defaults={"project": project}
    )
    if row.project_id == project.id:
        return
    if workable_projects(actor).filter(id=row.project_id).exists():
        raise Conflict(
            "This folder belongs to another project. Forget it there first.", code="folder_taken", field="folder"
        )
    row.project = project
    row.save(update_fields=["project"])


def _describe_one(actor: Actor, project_id: UUID) -> Project:
    return _describe(actor, [models.Project.objects.get(id=project_id)])[0]


def _describe(actor: Actor, projects: Sequence[models.Project]) -> list[Project]:
    owners = user_names(project.owner_id for project in projects)
    settings = (
        fetch(_OWN_SETTINGS, {"me": actor.user_id, "ids": [project.id for project in projects]}) if projects else []
    )
    return [
        Project(
            id=project.id,
            name=project.name,
            owner=owners[project.owner_id],
            remote=project.remote or None,
            folders=folders,
            default_exposure="project" if is_wide else "narrowest",
            created_at=project.created_at,
        )
        for project, (folders, is_wide) in zip(projects, settings, strict=True)
    ]
