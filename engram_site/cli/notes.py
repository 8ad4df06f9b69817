"""`engram notes`: the team's reviewed guidance."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import click
from engram_client import Engram
from engram_client.encoding import segment

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, limit_option, place_options, placed
from engram_site.cli.display import Json
from engram_site.cli.inputs import choice, listed, read_text, words_or_input
from engram_site.connect.text import block, one_line

RULE_PATH = click.Path(exists=True, path_type=Path)

scope_option = click.option("--scope", "-s", help="An id, a name, or kind:name. Default: the organization.")
purpose_option = click.option("--purpose", type=choice("fact", "preference", "constraint", "lesson"))
evidence_option = click.option("--evidence", multiple=True, help="The id of a source or a completed run.")


def read_rule_files(paths: Iterable[Path]) -> list[Json]:
    """A folder, such as .cursor/rules, stands for the .mdc and .md files under it."""
    files: list[Json] = []
    for path in paths:
        found = sorted(p for p in path.rglob("*") if p.suffix.lower() in (".mdc", ".md")) if path.is_dir() else [path]
        if not found:
            raise click.ClickException(one_line(f"{path} holds no .mdc or .md file."))
        files += [{"name": file.name, "text": _text_of(file)} for file in found]
    return files


def _text_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return read_text(stream)
    except (OSError, click.ClickException) as error:
        raise click.ClickException(one_line(f"{file}: {error}")) from None


def show_imported(counts: Json) -> Iterator[str]:
    if counts["added"] or counts["revised"] or counts["unchanged"]:
        yield f"Notes: {counts['added']} added, {counts['revised']} revised, {counts['unchanged']} unchanged."
    if counts["likely_secrets"]:
        yield f"{counts['likely_secrets']} of them may hold a password or key."
    if counts["over_budget"]:
        yield f"A brief has no room for {counts['over_budget']}. Shorten some, or raise ENGRAM_BRIEF_TOKENS."


def show_note(note: Json) -> Iterator[str]:
    unknown = "origin unknown" if note["origin"] == "unknown" else ""
    facts = [note["id"], note["scope"]["name"], f"revision {note['revision']}", note["withheld"], unknown]
    yield one_line(note["title"])
    yield display.MARGIN + "  ".join(one_line(fact) for fact in facts if fact)
    if note["body"]:
        yield block(note["body"], display.MARGIN)


def show_notes(reply: Json) -> Iterable[str]:
    return [line for note in reply["results"] for line in show_note(note)] or ["No notes."]


def show_counts(reply: Json) -> Iterable[str]:
    return display.fields(reply, reply) if reply else ["Done."]


@click.group(cls=ListsByDefault)
def notes() -> None:
    """The team's reviewed guidance. A change needs a token with `approve`; anyone can propose one."""


@notes.command("list")
@click.option("--scope", "-s", help="An id, a name, or kind:name. Default: all that you read.")
@click.option("--archived", is_flag=True)
@limit_option
@answers(show_notes)
def list_notes(engram: Engram, **filters: Any) -> Iterator[Json]:
    """The notes that you may read."""
    return engram.paginate("notes", **filters)


@notes.command()
@click.argument("title")
@click.argument("words", nargs=-1)
@scope_option
@purpose_option
@evidence_option
@answers(show_note)
def add(engram: Engram, words: tuple[str, ...], **note: Any) -> Json:
    """Write a note, as words or from standard input."""
    return engram.request("POST", "notes", body=words_or_input(words, "note"), **note)


@notes.command()
@click.argument("id")
@click.option("--revision", type=int, required=True, help="The one that you read.")
@click.option("--title")
@click.option("--body")
@purpose_option
@evidence_option
@click.option("--detach", multiple=True)
@click.option("--reviewed", is_flag=True, help="Approve a withheld note anew, in new words or as it was.")
@answers(show_note)
def edit(engram: Engram, id: str, **changes: Any) -> Json:
    """Approve a note's next revision."""
    return engram.request("PATCH", f"notes/{segment(id)}", **changes)


def _one_step(verb: str, summary: str) -> None:
    @notes.command(verb, help=summary)
    @click.argument("id")
    @answers(show_note)
    def step(engram: Engram, id: str) -> Json:
        return engram.request("POST", f"notes/{segment(id)}/{verb}")


_one_step("archive", "Stop using a note. Its history stays.")
_one_step("restore", "Use an archived note again.")


@notes.command()
@click.argument("id")
@answers(show_notes)
def history(engram: Engram, id: str) -> Iterator[Json]:
    """A note's revisions."""
    return engram.paginate(f"notes/{segment(id)}/history")


@notes.command()
@click.argument("id")
@click.argument("title")
@answers(show_counts)
def delete(engram: Engram, id: str, title: str) -> Json:
    """Erase a note for good. It takes the exact title."""
    return engram.request("POST", f"notes/{segment(id)}/delete", title=title)


@notes.command("import")
@click.argument("paths", nargs=-1, required=True, type=RULE_PATH)
@scope_option
@answers(show_imported)
def import_files(engram: Engram, paths: tuple[Path, ...], scope: str | None) -> Json:
    """Read CLAUDE.md, AGENTS.md or Cursor's rules into notes."""
    return engram.request("POST", "notes/import", files=read_rule_files(paths), scope=scope)


@notes.command()
@click.argument("title")
@click.argument("words", nargs=-1)
@click.option("--layer", help="Default: the narrowest that you read here.")
@click.option("--excerpt", "excerpts", multiple=True, help="Words that you kept here, for the reviewers to see.")
@purpose_option
@place_options
@answers(lambda reply: [one_line(f"Proposed for {reply['scope']['name']}. It waits for a reviewer: {reply['id']}")])
def propose(engram: Engram, words: tuple[str, ...], project: str | None, context: str | None, **note: Any) -> Json:
    """Propose a note. Reviewers find it in `engram inbox`."""
    return placed(engram, project, context).request("POST", "proposals", body=words_or_input(words, "note"), **note)


@notes.command()
@click.argument("id")
@click.option("--title")
@click.option("--body", help="Your own words for it.")
@click.option("--revision", type=int, help="If its note has changed since: the revision that you read.")
@answers(show_note)
def approve(engram: Engram, id: str, **edits: Any) -> Json:
    """Approve a proposal. `engram inbox reject` rejects one."""
    return engram.request("POST", f"proposals/{segment(id)}/approve", **edits)


@notes.command()
@click.option("--workflow")
@click.option("--crew")
@click.option("--worker")
@scope_option
@answers(lambda reply: [block(reply["text"] or "No notes reach it.", ""), f"({reply['omitted']} left out)"])
def preview(engram: Engram, **choices: Any) -> Json:
    """What a worker reads on a workflow."""
    return engram.request("POST", "notes/preview", **choices)


@notes.command()
@answers(display.as_table("id", "kind", "name", "notes", empty=""))
def scopes(engram: Engram) -> Iterator[Json]:
    """The scopes that you can see."""
    return engram.paginate("scopes")


@notes.command("add-scope")
@click.argument("kind", type=choice("workspace", "factory", "workflow", "crew", "worker"))
@click.argument("name")
@click.option("--in", "parent", help="The workspace of a factory, or the factory of the rest.")
@click.option("--repository", "repositories", multiple=True, callback=listed, help="Of a workflow.")
@click.option("--member", "members", multiple=True, callback=listed, help="Of a crew.")
@click.option("--leader")
@click.option("--reviewer")
@click.option("--external", is_flag=True, help="Of a worker.")
@answers(lambda reply: display.fields(reply, ("id", "kind", "name")))
def add_scope(engram: Engram, **scope: Any) -> Json:
    """Start a workspace, factory, workflow, crew or worker."""
    return engram.request("POST", "scopes", **{name: value for name, value in scope.items() if value})


@notes.command()
@click.argument("workspace")
@click.argument("name")
@click.argument("role", type=choice("reader", "editor", "none"))
@answers(show_counts)
def role(engram: Engram, workspace: str, **membership: str) -> Json:
    """Make a person a reader or an editor of a workspace."""
    return engram.request("POST", f"scopes/{segment(workspace)}/roles", **membership)


@notes.command()
@click.argument("workflow")
@click.argument("context")
@click.option("--crew")
@click.option("--worker")
@answers(lambda reply: [f"The run's context is {reply['id']}."])
def run(engram: Engram, **record: Any) -> Json:
    """Make the context of this name a run of a workflow."""
    return placed(engram, None).request("POST", "runs", **record)


@notes.command()
@answers(display.as_table("id", "name", "version", "publisher", "description", empty="No packs."))
def packs(engram: Engram) -> Iterator[Json]:
    """The published versions of packs."""
    return engram.paginate("packs")


@notes.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
@click.option("--description")
@answers(lambda reply: display.fields(reply, ("id", "name", "version")))
def publish(engram: Engram, ids: tuple[str, ...], **pack: Any) -> Json:
    """Publish these notes as a pack's next version."""
    return engram.request("POST", "packs", notes=ids, **pack)


@notes.command()
@click.argument("id")
@click.argument("workspace")
@click.option("--undo", is_flag=True, help="Uninstall it. Edited notes stay.")
@answers(show_counts)
def install(engram: Engram, id: str, workspace: str, undo: bool) -> Json:
    """Install one version of a pack."""
    return engram.request("POST", f"packs/{segment(id)}/{'uninstall' if undo else 'install'}", workspace=workspace)


@notes.command("export-factory")
@click.argument("factory")
@answers(lambda reply: json.dumps(reply, indent=2))
def export_factory(engram: Engram, factory: str) -> Json:
    """Print a factory's notes, with the count of those omitted."""
    return engram.request("GET", f"factories/{segment(factory)}/export")


@notes.command("restore-factory")
@click.argument("factory")
@click.argument("file", type=click.File("rb"))
@answers(show_counts)
def restore_factory(engram: Engram, factory: str, file: BinaryIO) -> Json:
    """Make a factory's notes those of an export."""
    try:
        layers = json.loads(read_text(file))["layers"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise click.ClickException("This is not a factory's export.") from None
    return engram.request("POST", f"factories/{segment(factory)}/restore", layers=layers)
