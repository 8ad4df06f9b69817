"""Tying a repository to a project, which happens only when its user says so."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from engram_client import Conflict, Engram, Invalid

from engram_site.cli.client import can_ask, say, talking_to
from engram_site.connect.credentials import Saved, connection_to
from engram_site.connect.places import current_folder, project_at
from engram_site.connect.repositories import repository_around
from engram_site.connect.text import one_line
from engram_site.core.home import Home, read_if_present

if TYPE_CHECKING:
    from engram_client.replies import Project


def offer_project(engram: Engram, *, yes: bool = False) -> None:
    """In a repository that has no project, ask whether to make one. With nobody to ask, say how."""
    folder = current_folder()
    repository = repository_around(folder)
    if not repository or project_at(folder, projects := list(engram.projects())):
        return
    namesake = next((p for p in projects if p["name"].lower() == repository.name.lower()), None)
    if namesake:
        # Two unrelated repositories can have one name, so --yes does not join them.
        question = f"Use the existing project {namesake['owner']}/{namesake['name']} for {repository.main}?"
        agreed = not yes and _agrees(question)
    else:
        agreed = yes or _agrees(f"Create the project '{repository.name}' for {repository.main}?")
    if not agreed:
        say(f"{one_line(repository.main)} has no project. To keep memories there, run `engram project register`.")
    elif namesake:
        say(registered(engram.add_folder(namesake["id"], str(repository.main))))
    else:
        say(registered(create_for(engram, repository.name, repository.main)))


def offer_project_here(home: Home) -> None:
    """On the local core, for `serve`. Its own work is done, so whatever goes wrong here is no failure of it."""
    owner = Saved("", read_if_present(home.owner_token_file))
    try:
        with talking_to(connection_to(owner, "")) as engram:
            offer_project(engram)
    except click.ClickException as error:
        click.echo(f"No project was made. {error.message}", err=True)


def _agrees(question: str) -> bool:
    return can_ask() and click.confirm(one_line(question), default=True)


def create_for(engram: Engram, name: str, folder: Path) -> "Project":
    try:
        try:
            return engram.create_project(name, folder=str(folder), remote=remote_of(folder))
        except Invalid as refusal:
            # A remote may be a path, which names nothing on another machine.
            if "remote" not in refusal.errors:
                raise
            return engram.create_project(name, folder=str(folder))
    except (Conflict, Invalid) as refusal:
        if "name" not in refusal.errors:
            raise
        advice = "Run `engram project register NAME` with an existing project's name, or a new one."
        raise click.ClickException(one_line(f"{refusal} {advice}")) from None


def remote_of(folder: Path) -> str | None:
    if not (folder / ".git").exists():
        return None
    command = ["git", "-C", str(folder), "config", "--local", "--get", "remote.origin.url"]
    try:
        url = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False).stdout.strip()
    except FileNotFoundError:
        return None
    return None if not url or url.startswith((".", "/")) else re.sub(r"://[^/]*@", "://", url)


def registered(project: "Project") -> str:
    return one_line(f"The project {project['name']} now holds what is kept in {', '.join(project['folders'])}.")


def match_remote(engram: Engram) -> None:
    """The server knows a connected repository by its project's remote, so a project of one's own gets it now."""
    folder = current_folder()
    repository, project = repository_around(folder), project_at(folder, engram.projects())
    if not (repository and project):
        return
    remote = None if project["remote"] else remote_of(repository.main)
    if remote and project["owner"] == engram.whoami()["name"]:
        with suppress(Invalid):
            project = engram.update_project(project["id"], remote=remote)
    for known in engram.paginate("scopes", kind="repository"):
        if known["approved"] and known["name"] == (project["remote"] or "").lower():
            say(one_line(f"Your sessions here read the team's notes for {known['name']}."))
