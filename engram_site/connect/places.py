"""Which project a folder belongs to. Paths are matched here, so a server never hears of folders it does not know."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from engram_client import Engram

from engram_site.connect.repositories import Repository, repository_around
from engram_site.core.errors import CoreError

if TYPE_CHECKING:
    from engram_client.replies import Project

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class Unregistered(CoreError):
    def __init__(self, repository: Repository) -> None:
        self.advice = f"The repository {repository.main} has no project: run `engram project register` in it."
        super().__init__(f"Nothing was kept. {self.advice} Or name a project, which can be 'home'.")


def project_at(folder: Path, projects: Iterable["Project"]) -> "Project | None":
    """The project of the innermost registered folder. A worktree counts as its main checkout, wherever it lies."""
    registered = {Path(os.path.realpath(path)): project for project in projects for path in project["folders"]}
    folder = folder.resolve()
    around = [folder, *folder.parents]
    repository = repository_around(folder)
    if repository and repository.top != repository.main:
        twin = repository.in_main(folder)
        around = [*around[: around.index(repository.top) + 1], twin, *twin.parents, *repository.top.parents]
    return next((registered[path] for path in around if path in registered), None)


def working_project(engram: Engram, folder: Path, context: str | None = None, *, writing: bool) -> str | None:
    """The id of the folder's project, if it has one. A write is refused where it would land in home by accident."""
    if context and _ID.fullmatch(context):
        return None  # A context that exists has its own project.
    if project := project_at(folder, engram.projects()):
        return project["id"]
    if writing and (repository := repository_around(folder.resolve())) and not is_bound(engram):
        raise Unregistered(repository)
    return None


def is_bound(engram: Engram) -> bool:
    me = engram.whoami()
    return bool(me["bound_project"] or me["bound_context"])


def is_path(reference: str) -> bool:
    return reference in (".", "..", "~") or reference.startswith(("/", "./", "../", "~/"))


def named_project(engram: Engram, reference: str, within: Path = Path()) -> str:
    """A reference that the server understands, for one that may be a path on this machine."""
    if not is_path(reference):
        return reference
    folder = (within / Path(reference).expanduser()).resolve()
    if project := project_at(folder, engram.projects()):
        return project["id"]
    raise CoreError(f"{folder} belongs to no project. Run `engram project register` in it.")


def current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise CoreError("The current folder no longer exists. Change to another.") from None
