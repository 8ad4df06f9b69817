"""`engram vault`."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from engram_client import Engram

from engram_site.cli import capabilities, display
from engram_site.cli.client import (
    ListsByDefault,
    answers,
    confirm,
    json_option,
    limit_option,
    say,
    talking_to,
    yes_option,
)
from engram_site.cli.display import Json
from engram_site.cli.inputs import choice
from engram_site.cli.vault_options import PATIENCE, agent_option, fetch_into, output_argument
from engram_site.connect.credentials import current_connection
from engram_site.connect.text import one_line

_COLUMNS = ("cid", "name", "size", "status", "replicas", "expires_at")


@click.group(cls=ListsByDefault, commands=capabilities.COMMANDS)
def vault() -> None:
    """Keep exact, replicated copies by CID, and delegate reading them."""


def show_object(shown: Json) -> Iterator[str]:
    policy = shown["policy"]
    replicas = f"{shown['replicas']} of the {policy['replication']} that its policy asks for"
    facts = {**shown, "replicas": replicas, "encrypted": policy["encrypt"]}
    return display.fields(facts, [*_COLUMNS, "priority", "encrypted", "event"])


@vault.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--memory", help="In place of a file, the text of this memory of yours.")
@click.option("--artifact", help="In place of a file, the bytes of this artifact of yours.")
@click.option("--version", type=click.IntRange(1), help="Of the artifact. Default: the newest.")
@click.option("--priority", type=choice("critical", "standard", "temporary", "ephemeral"), help="Default: standard.")
@click.option("--replication", type=click.IntRange(1), help="How many replicas, in place of the priority's number.")
@click.option("--days", "ttl_days", type=click.IntRange(1), help="How long the lease is, likewise.")
@click.option("--encrypt/--no-encrypt", default=None, help="Whether the stores get it encrypted, likewise.")
@answers(show_object, uploads=True)
def store(engram: Engram, file: Path | None, **options: Any) -> Json:
    """Keep FILE, or - for standard input."""
    if [file, options["memory"], options["artifact"]].count(None) != 2:
        raise click.UsageError("Give one of FILE, --memory and --artifact.")
    engram.timeout = PATIENCE
    if file is None or (file != Path("-") and file.is_file()):
        return engram.store(file, **options)
    # A pipe has no length, and cannot be read again for a retry.
    with TemporaryDirectory() as folder, click.open_file(file, "rb") as pipe:
        with (copy := Path(folder, "input")).open("wb") as spool:
            shutil.copyfileobj(pipe, spool)
        return engram.store(copy, **options)


@vault.command()
@click.argument("cid")
@output_argument
@agent_option
def retrieve(cid: str, file: Path, agent: str | None) -> None:
    """Write the exact bytes to FILE, or - for standard output."""
    fetch_into(file, lambda engram, path: engram.retrieve_to(cid, path, agent=agent))


@vault.command("list")
@click.option("--status", type=choice("active", "inactive", "all"), default="active")
@agent_option
@limit_option
@answers(display.as_table(*_COLUMNS, empty="Nothing in the vault."))
def list_objects(engram: Engram, **filters: Any) -> Iterator[Json]:
    """Your active index, newest first. Inactive objects were pruned or have lapsed."""
    return engram.vault_objects(**filters)


@vault.command()
@click.argument("cid")
@agent_option
@answers(show_object)
def show(engram: Engram, cid: str, agent: str | None) -> Json:
    """An object's policy, lease and replicas."""
    return engram.vault_object(cid, agent=agent)


@vault.command()
@click.argument("cid")
@click.option("--days", type=click.IntRange(1), help="How many to add. Default: as many as its policy has.")
@agent_option
@answers(show_object)
def renew(engram: Engram, cid: str, days: int | None, agent: str | None) -> Json:
    """Extend a lease, or make a pruned or lapsed object active again."""
    return engram.renew(cid, days, agent=agent)


@vault.command()
@click.argument("cid")
@agent_option
@answers(lambda reply: "Pruned. Its bytes stay in the stores: `renew` brings it back, and `purge` removes them.")
def prune(engram: Engram, cid: str, agent: str | None) -> Json:
    """Drop an object from the active index."""
    return engram.prune(cid, agent=agent)


@vault.command()
@click.argument("cid")
@agent_option
@yes_option
@answers(lambda reply: "Purged.")
def purge(engram: Engram, cid: str, agent: str | None, yes: bool) -> Json:
    """Remove an object's bytes from every store."""
    confirm(f"Remove {one_line(cid)} from every store, for good?", yes)
    return engram.purge(cid, agent=agent)


@vault.command()
@click.option("--everyone", is_flag=True, help="Operator only: for each user of the installation.")
@json_option
def recover(everyone: bool, as_json: bool) -> None:
    """Rebuild your index from the signed one in the stores. Exits with 1 if some of it is forged or has no bytes."""
    counts = _recover_everyone() if everyone else _recover_own()
    if as_json:
        click.echo(json.dumps(counts))
    else:
        say(display.fields(counts, counts))
    if counts["forged"] or counts["without_replica"]:
        sys.exit(1)


def _recover_own() -> Json:
    with talking_to(current_connection()) as engram:
        engram.timeout = PATIENCE
        return engram.recover()


def _recover_everyone() -> Json:
    from engram_site.cli.operator import as_operator

    with as_operator():
        from actions.vault import recover_everyone

        return recover_everyone().model_dump()
