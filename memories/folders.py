"""Folders and git remotes as addresses of a project. They name the caller's machine, so the disk is never touched."""

import ntpath
import posixpath
import re
from pathlib import PurePosixPath
from uuid import UUID

from accounts.errors import Invalid
from memories.models import Folder, Project

_WINDOWS = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_REMOTE = re.compile(
    r"(?:\w[\w+]*://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+(?=/))?[:/]/?(?P<path>[^\s?#@]+?)(?:\.git)?/?"
)


def is_path(reference: str) -> bool:
    return reference.startswith("/") or bool(_WINDOWS.match(reference))


def normal_path(path: str) -> str:
    if not is_path(path):
        raise Invalid("A folder is given by its absolute path.", field="folder")
    if _WINDOWS.match(path):
        return ntpath.normpath(path).replace("\\", "/").lower()
    return posixpath.normpath(path)


def project_at(user_id: UUID, path: str) -> Project | None:
    """The project of the innermost registered folder around `path`."""
    inner = PurePosixPath(normal_path(path))
    around = Folder.objects.filter(user_id=user_id, path__in=[str(folder) for folder in (inner, *inner.parents)])
    folder = max(around.select_related("project"), key=lambda folder: len(folder.path), default=None)
    return folder.project if folder else None


def normal_remote(url: str) -> str:
    """`host/path` for any spelling of a git remote, without the credentials that one may carry."""
    match = _REMOTE.fullmatch(url)
    if not match:
        raise Invalid("This does not look like the URL of a git remote.", field="remote")
    return f"{match['host'].lower()}/{match['path']}"
