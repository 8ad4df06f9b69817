"""`engram export`: your own data, in a file."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from engram_client import Engram

from engram_site.cli.client import answers
from engram_site.cli.display import counted
from engram_site.connect.places import named_project

_FILES = {"archive": "engram-export.zip", "yaml": "engrams.yaml"}
_KINDS = ("source", "file", "vault object", "scoped note")


def _saved(reply: dict[str, Any]) -> list[str]:
    if reply["format"] == "yaml":
        return [f"Wrote {counted(reply['memories'])} to {reply['file']}."]
    counts = {kind: reply[f"{kind}s".replace(" ", "_")] for kind in _KINDS}
    held = ", ".join([counted(reply["memories"]), *(counted(n, kind, f"{kind}s") for kind, n in counts.items() if n)])
    lines = [f"Wrote {reply['file']} ({reply['bytes'] / 10**6:.1f} MB): {held}. `engram import` takes it."]
    if withheld := reply["withheld_notes"]:
        lines.append(f"Scoped notes withheld: {withheld:,}. They rest on evidence, or belong to a repository.")
    if lost := reply["lost_files"]:
        lines.append(f"Files that the server could not read, and that are missing from the archive: {lost:,}.")
    return lines


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--format",
    type=click.Choice(list(_FILES), case_sensitive=False),
    help="Default: yaml if FILE ends in .yaml or .yml, else archive.",
)
@click.option("--project", "-p", help="Only what you keep in this project. Default: everything.")
@answers(_saved, uploads=True)
def export(engram: Engram, file: str | None, format: str | None, project: str | None) -> dict[str, Any]:
    """Write all of your own data to FILE as an archive, or your memories as YAML. `-` prints it.

    By default FILE is engram-export.zip, or engrams.yaml.
    """
    format = format or ("yaml" if (file or "").lower().endswith((".yaml", ".yml")) else "archive")
    project = named_project(engram, project) if project else None
    if file == "-":
        _print(engram, format, project)
    target = Path(file or _FILES[format])
    # PLUR keeps its own store under this name, so a file is replaced only when it is named.
    if not file and target.exists():
        raise click.ClickException(f"{target} exists. Name it to replace it: `engram export {target}`.")
    try:
        return dict(engram.export(target, format=format, project=project))
    except OSError as error:
        raise click.ClickException(f"Could not write {target}: {error.strerror}.") from error


def _print(engram: Engram, format: str, project: str | None) -> None:
    if format == "archive" and sys.stdout.isatty():
        raise click.ClickException("An archive is a zip. Name a file, or add --format yaml.")
    with TemporaryDirectory() as folder:
        engram.export(Path(folder, "export"), format=format, project=project)
        with Path(folder, "export").open("rb") as written:
            shutil.copyfileobj(written, sys.stdout.buffer)
    raise click.exceptions.Exit
