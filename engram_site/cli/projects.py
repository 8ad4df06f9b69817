from collections.abc import Iterator
from pathlib import Path

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, confirm, yes_option
from engram_site.cli.display import Json
from engram_site.cli.inputs import choice
from engram_site.cli.registration import create_for, registered
from engram_site.connect.places import current_folder, is_path, named_project, project_at
from engram_site.connect.repositories import repository_around
from engram_site.connect.text import one_line

_COLUMNS = ("name", "owner", "folders", "remote", "id")


def show_project(shown: Json) -> Iterator[str]:
    return display.fields(shown, [*_COLUMNS, "default_exposure"])


def _find(engram: Engram, reference: str) -> str:
    """A name or id that can stand in a route's path, for any way to name a project."""
    if "/" in reference and not is_path(reference):
        for candidate in engram.projects():
            if f"{candidate['owner']}/{candidate['name']}".lower() == reference.lower():
                return candidate["id"]
        raise click.ClickException("No such project. `engram project list` shows yours.")
    return named_project(engram, reference)


@click.group(cls=ListsByDefault)
def project() -> None:
    """Create projects, tie them to folders, and pass them on."""


@project.command("list")
@answers(display.as_table(*_COLUMNS, empty="No projects. `engram project register` makes one for this folder."))
def list_projects(engram: Engram) -> Iterator[Json]:
    """The projects that you may work in."""
    return engram.projects()


@project.command()
@click.argument("name", default=".")
@answers(show_project)
def show(engram: Engram, name: str) -> Json:
    """One project. Default: this folder's."""
    return engram.project(_find(engram, name))


@project.command()
@click.argument("name")
@answers(show_project)
def create(engram: Engram, name: str) -> Json:
    """Create a project that is tied to no folder."""
    return engram.create_project(name)


@project.command()
@click.argument("name", required=False)
@click.option("--folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@answers(registered)
def register(engram: Engram, name: str | None, folder: Path | None) -> Json:
    """Tie this repository or folder to the project NAME, which is created if new. Default: the folder's name."""
    repository = None if folder else repository_around(current_folder())
    folder = folder or (repository.main if repository else current_folder())
    projects = list(engram.projects())
    if not name:
        present = project_at(folder, projects)
        if present and str(folder) in present["folders"]:
            return present
        return create_for(engram, repository.name if repository else folder.name, folder)
    if "/" in name or any(name.lower() in (known["name"].lower(), known["id"]) for known in projects):
        return engram.add_folder(_find(engram, name), str(folder))
    return create_for(engram, name, folder)


@project.command()
@click.argument("folder", default=".", type=click.Path(resolve_path=True, path_type=Path))
@answers(lambda shown: f"The folder is forgotten. The project {one_line(shown['name'])} keeps its memories.")
def forget(engram: Engram, folder: Path) -> Json:
    """Forget a folder as a project's address. Default: this repository."""
    repository = repository_around(folder)
    addresses = {address: known["id"] for known in engram.projects() for address in known["folders"]}
    for candidate in map(str, [folder, *(repository or ())]):
        if candidate in addresses:
            return engram.forget_folder(addresses[candidate], candidate)
    raise click.ClickException(f"{one_line(folder)} is not registered. `engram project list` shows those that are.")


@project.command("set")
@click.argument("name", default=".")
@click.option("--name", "new_name", help="Rename it.")
@click.option("--default-exposure", type=choice("narrowest", "project"), help="For your own later writes in it.")
@answers(show_project)
def change(engram: Engram, name: str, new_name: str | None, default_exposure: str | None) -> Json:
    """Change a project. Default: this folder's."""
    return engram.update_project(_find(engram, name), name=new_name, default_exposure=default_exposure)


@project.command()
@click.argument("name")
@yes_option
@answers(display.erased)
def delete(engram: Engram, name: str, yes: bool) -> Json:
    """Erase a project with all that you kept in it."""
    doomed = engram.project(_find(engram, name))
    confirm(f"Erase the project {doomed['name']} and your memories in it, for good?", yes)
    return engram.delete_project(doomed["id"])


@project.command()
@click.argument("name")
@click.argument("to")
@answers(lambda offer: one_line(f"Offered. {offer['to']} accepts with `engram project accept {offer['id']}`."))
def offer(engram: Engram, name: str, to: str) -> Json:
    """Offer a project and your project-level memories in it to a successor."""
    return engram.offer_project(_find(engram, name), to)


@project.command()
@answers(display.as_table("id", "project", "owner", "to", empty="No offers."))
def offers(engram: Engram) -> Iterator[Json]:
    """The open offers that you made or were made."""
    return engram.transfers()


@project.command()
@click.argument("id")
@click.option("--name", help="Take it over under another name.")
@answers(lambda taken: one_line(f"{taken['project']} is yours, with {display.counted(taken['memories'])}."))
def accept(engram: Engram, id: str, name: str | None) -> Json:
    """Take over a project that was offered to you."""
    return engram.accept_transfer(id, name=name)


@project.command()
@click.argument("id")
@answers(lambda reply: "The offer has ended.")
def decline(engram: Engram, id: str) -> Json:
    """Decline an offer, or withdraw your own."""
    engram.cancel_transfer(id)
    return {"id": id}
