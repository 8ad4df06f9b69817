"""`engram import` and `engram imports`."""

import mimetypes
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import click
from engram_client import Engram, Forbidden, NotFound, StillPending
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, confirm, limit_option, yes_option
from engram_site.cli.display import Json
from engram_site.connect.places import named_project
from engram_site.connect.text import one_line

_KINDS = {"skipped": "Skipped", "repaired": "Repaired", "left_out": "Left out"}
_PASSED_OVER = {"known": "were imported before", "deleted": "were deleted by you, and stay deleted"}
_MEDIA = ("image/", "audio/", "video/")

wait_option = click.option("--wait/--no-wait", default=True, help="Whether to return only at its end. Default: wait.")


def show_import(run: Json) -> Iterator[str]:
    yield "  ".join(one_line(fact) for fact in (run["id"], run["filename"], *run["formats"], _state(run)))
    if added := [
        f"{name.replace('_', ' ')} {count:,}"
        for name, count in sorted(run["counts"].items())
        if name not in _PASSED_OVER
    ]:
        place = one_line(run["project"] or "home")
        yield f"{'Would add' if run['dry_run'] else 'Added'} to {place}: {', '.join(added)}."
    elif run["stage"] == "done":
        yield "Nothing new."
    yield from (f"{run['counts'][name]:,} {words}." for name, words in _PASSED_OVER.items() if name in run["counts"])
    for kind, heading in _KINDS.items():
        for line in (line for line in run["report"] if line["kind"] == kind):
            yield f"{heading}, {line['count']:,}: {one_line(line['reason'])}"
            yield from (
                f"{display.MARGIN}{one_line(where)}" for where in line["where"][: 3 if kind == "left_out" else None]
            )
    if run["error"]:
        yield one_line(run["error"])
    if added and not run["dry_run"]:
        yield f"{display.readers(run['visible_to'])} `engram imports undo {run['id']}` takes it back."


def _state(run: Json) -> str:
    state = f"{run['stage']} {run['progress']:.0%}" if run["status"] == "pending" else run["status"]
    return f"{state} (dry run)" if run["dry_run"] else str(state)


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--project", "-p", help="A name, owner/name, id or path. Default: home, wherever you are.")
@click.option("--exposure", type=click.Choice(["private", "context", "project"], False), help="Default: private.")
@click.option("--dry-run", is_flag=True, help="Report what would be imported, and keep nothing.")
@click.option("--rules", "instructs", is_flag=True, help="Let briefs give its notes as instructions.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"], False), help="How to read a date like 01/02/2024.")
@wait_option
@answers(show_import, uploads=True)
def import_(engram: Engram, paths: Sequence[Path], project: str | None, wait: bool, **options: Any) -> Json:
    """Import files, zips or folders: exports of ChatGPT, Claude, Gemini, mem0, PLUR and Engram, transcripts of
    Claude Code and Codex, the MCP memory server's file, Markdown, CSV and JSON Lines.

    Importing again adds only what is new. If you interrupt the wait, the server goes on.
    """
    with _as_one_file(paths) as file:
        run = engram.start_import(file, project=project and named_project(engram, project), **options)
    return _awaited(engram, run) if wait else run


@contextmanager
def _as_one_file(paths: Sequence[Path]) -> Iterator[Path | tuple[str, bytes]]:
    [first, *others] = paths
    try:
        if not others and not first.is_dir():
            # A pipe has no size, and can be read only once.
            yield first if first.is_file() else (first.name, first.read_bytes())
            return
        with TemporaryDirectory(prefix="engram-import-") as scratch:
            packed = Path(scratch, f"{'files' if others else _printable(first.resolve().name) or 'files'}.zip")
            with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                files = list(dict.fromkeys(file for path in paths for file in _files(path.resolve())))
                if not files:
                    raise click.ClickException("There are no files there.")
                root = os.path.commonpath(
                    [path.resolve() if path.is_dir() else path.resolve().parent for path in paths]
                )
                for file in files:
                    archive.write(file, _printable(str(file.relative_to(root))))
            yield packed
    except OSError as error:
        raise click.ClickException(one_line(f"{error.filename} cannot be read: {error.strerror}.")) from None


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            # Pictures are most of an export's size. A link may lead out of the folder.
            is_media = (mimetypes.guess_type(file)[0] or "").startswith(_MEDIA)
            if file.is_file() and not file.is_symlink() and not is_media:
                yield file


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _awaited(engram: Engram, started: Json) -> Json:
    run = dict(started)
    with click.progressbar(length=100, label="Importing", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        while run["status"] == "pending":
            try:
                run |= engram.wait_for(run["id"], timeout=0.5)
            except StillPending:
                run |= engram.request("GET", f"sources/{segment(run['id'])}")
            bar.update(100 * run["passages_derived"] // max(1, run["passages"]) - bar.pos)
    # A token that only writes learns how it ended, and no more.
    with suppress(Forbidden):
        run |= engram.get_import(run["id"])
    if run["status"] == "failed":
        # Once the report is printed.
        click.get_current_context().call_on_close(lambda: sys.exit(1))
    return run


@click.group(cls=ListsByDefault)
def imports() -> None:
    """List, show, resume and undo imports."""


@imports.command("list")
@limit_option
@answers(display.as_table("id", "filename", "formats", "status", "stage", "dry_run", "created_at", empty="No imports."))
def list_imports(engram: Engram, limit: int | None) -> Iterator[Json]:
    """Yours, newest first."""
    return engram.imports(limit=limit)


@imports.command()
@click.argument("id")
@answers(show_import)
def show(engram: Engram, id: str) -> Json:
    """How far it has come, what it added, and what it skipped and why."""
    return engram.get_import(id)


@imports.command()
@click.argument("id")
@wait_option
@answers(show_import)
def resume(engram: Engram, id: str, wait: bool) -> Json:
    """Go on with one that failed, or wait for one that is running."""
    run = engram.get_import(id)
    run = engram.resume_import(id) if run["status"] == "failed" else run
    return _awaited(engram, run) if wait else run


@imports.command()
@click.argument("id")
@yes_option
@answers(lambda undone: "Undone. The file can be imported again.")
def undo(engram: Engram, id: str, yes: bool) -> Json:
    """Stop it, and erase all that it brought."""
    confirm(f"Erase all that import {one_line(id)} brought?", yes)
    undone = engram.undo_import(id)
    with suppress(NotFound):
        while not undone["finished"]:
            time.sleep(0.5)
            source = engram.request("GET", f"sources/{segment(id)}")
            if source["status"] == "failed":
                raise click.ClickException(one_line(f"{source['error']} Undo it again to go on."))
    return {"id": undone["id"], "finished": True}
