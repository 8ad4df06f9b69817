"""`engram upload` and `engram artifacts`."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click
from engram_client import Engram, EngramError, Forbidden, NotFound, StillPending
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import (
    ListsByDefault,
    answers,
    confirm,
    limit_option,
    place_options,
    placed,
    talking_to,
    yes_option,
)
from engram_site.cli.display import Json
from engram_site.cli.keeping import exposure_option
from engram_site.connect.credentials import current_connection
from engram_site.connect.text import one_line
from memories.cids import cid_of

# In a folder, names only choose what to send. The server tells formats apart by content.
_SUFFIXES = {".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".html", ".htm", ".pdf", ".docx"}
_NOT_DOCUMENTS = {"node_modules", "__pycache__", "site-packages"}
# Refusals that concern one file. Any other ends the run.
_ABOUT_THE_FILE = (400, 413)


def show_uploads(reply: Json) -> Iterator[str]:
    kept = [result for result in reply["results"] if result["status"] != "failed"]
    yield from display.table(reply["results"], ["file", "status", "version", "id", "error"])
    unchanged = sum(result["unchanged"] for result in kept)
    yield f"{len(kept) - unchanged} uploaded, {unchanged} unchanged, {len(reply['results']) - len(kept)} failed."
    if kept:
        yield display.readers(sorted({name for result in kept for name in result["visible_to"]}))


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@place_options
@exposure_option
@click.option("--title", help="For one file. Default: the document's own, else its name.")
@click.option("--id", help="For one file: make it a new version of this artifact.")
@click.option("--rules/--no-rules", "instructs", default=None, help="Whether briefs may give it as instructions.")
@click.option("--wait/--no-wait", default=True, help="Whether to return only when it is recallable. Default: wait.")
@answers(show_uploads, uploads=True)
def upload(
    engram: Engram, paths: Sequence[Path], project: str | None, context: str | None, wait: bool, **options: Any
) -> Json:
    """Keep documents, or a folder of them: Markdown, text, HTML, PDF or docx.

    Run it again to resume or to update: unchanged files are skipped, and a changed one becomes a new version.
    """
    files = list(dict.fromkeys(file for path in paths for file in _documents(path)))
    fields = {name: value for name, value in options.items() if value is not None}
    if not files:
        raise click.ClickException(f"No documents there. A folder's files must end in {', '.join(sorted(_SUFFIXES))}.")
    if len(files) > 1 and fields.keys() & {"title", "id"}:
        raise click.UsageError("--title and --id go with one file.")
    there = placed(engram, project, context, writing="id" not in fields)
    known = _uploaded(there, context)
    with _progress("Uploading", files) as bar:
        results = [_send(there, file, known, fields) for file in bar]
    if wait:
        _await(there, results)
    if any(result["status"] == "failed" for result in results):
        # Once the results are printed.
        click.get_current_context().call_on_close(lambda: sys.exit(1))
    return {"results": results}


def _documents(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_DOCUMENTS)
        # Word keeps a lock file, ~$name.docx, beside an open document. A link may lead out of the folder.
        files = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (f for f in files if f.suffix.lower() in _SUFFIXES and f.is_file() and not f.is_symlink())


def _uploaded(engram: Engram, context: str | None) -> dict[str, Json]:
    """What need not be sent again. The server also knows an unchanged file, so this only saves time."""
    try:
        listed = engram.paginate("artifacts", only_here=True)
        return {artifact["path"]: artifact for artifact in listed if bool(artifact["context"]) == bool(context)}
    except (Forbidden, NotFound):
        return {}


def _send(engram: Engram, file: Path, known: dict[str, Json], fields: Json) -> dict[str, Any]:
    path, about = _printable(file.resolve()), {"file": _printable(file), "unchanged": False}
    try:
        with file.open("rb") as stream:
            if path in known and {**fields, "cid": cid_of(stream)}.items() <= known[path].items():
                return {**known[path], **about, "unchanged": True}
        return {**engram.upload("artifacts", file, path=path, **fields), **about}
    except EngramError as error:
        if getattr(error, "status", None) not in _ABOUT_THE_FILE:
            raise
        return {**about, "status": "failed", "error": str(error)}
    except OSError as error:
        return {**about, "status": "failed", "error": f"It cannot be read: {error.strerror}."}


def _printable(path: Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _await(engram: Engram, results: Sequence[dict[str, Any]]) -> None:
    pending = [result for result in results if result["status"] == "pending"]
    with _progress("Reading  ", range(100 * len(pending))) as bar:
        for done, result in enumerate(pending):
            while result["status"] == "pending":
                try:
                    result |= engram.wait_for(result["id"], timeout=0.5)
                except StillPending:
                    result |= engram.request("GET", f"sources/{segment(result['id'])}")
                share = result["passages_derived"] / max(1, result["passages"]) if result["status"] == "pending" else 1
                bar.update(int(100 * (done + share)) - bar.pos)


def _progress(label: str, steps: Sequence[Any]) -> Any:
    return click.progressbar(steps, label=label, file=sys.stderr, hidden=not (steps and sys.stderr.isatty()))


@click.group(cls=ListsByDefault)
def artifacts() -> None:
    """List, download and delete articles and documents."""


@artifacts.command("list")
@place_options
@limit_option
@answers(display.as_table("id", "title", "version", "status", "project", "updated_at", "error", empty="No artifacts."))
def list_artifacts(engram: Engram, project: str | None, context: str | None, limit: int | None) -> Iterator[Json]:
    """Yours, newest first."""
    return islice(placed(engram, project, context).paginate("artifacts"), limit)


@artifacts.command()
@click.argument("id")
@click.argument("file", type=click.File("wb", lazy=True))
@click.option("--version", type=click.IntRange(1), help="Default: the newest.")
def download(id: str, file: BinaryIO, version: int | None) -> None:
    """Write a version's exact bytes to FILE, or - for standard output."""
    with talking_to(current_connection(), uploads=True) as engram:
        content = engram.download(f"artifacts/{segment(id)}/content", version=version)
    file.write(content)


@artifacts.command()
@click.argument("id")
@yes_option
@answers(display.erased)
def delete(engram: Engram, id: str, yes: bool) -> Any:
    """Erase every version, and the memories mined from them."""
    confirm(f"Erase {one_line(id)} with all its versions and memories?", yes)
    return engram.request("DELETE", f"artifacts/{segment(id)}")
