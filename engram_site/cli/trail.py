"""`engram trail`."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO, TextIO

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, limit_option, talking_to
from engram_site.cli.display import Json
from engram_site.cli.inputs import Moment
from engram_site.cli.verify import proving, read_document, require_signer, signer_option
from engram_site.connect.credentials import current_connection
from engram_site.connect.text import one_line
from engram_site.core.home import Home, write_private
from trail.proofs import Checkpoint, Consistency, Unproven

RECENT = 20

since_option = click.option(
    "--since", type=click.File("rb"), help="A receipt or checkpoint that you kept. The log must have only grown since."
)


@click.group(cls=ListsByDefault)
def trail() -> None:
    """Read the audit trail, fetch receipts, and check that nothing in it was changed."""


def show_events(reply: Json) -> Iterator[str]:
    rows = [{**event, "type": event["verb"], **event["detail"].get("operation", {})} for event in reply["results"]]
    columns = ("id", "at", "type", "outcome", "spend", "token_label")
    yield from display.as_table(*columns, empty="No events.")({"results": rows})


@trail.command("list")
@limit_option
@answers(show_events)
def list_events(engram: Engram, limit: int | None) -> Iterator[Json]:
    """Your latest events."""
    return engram.paginate("audit", limit=limit or RECENT)


@trail.command()
@click.option("--agent", help="An agent of yours, for its events.")
@click.option("--type", help="A type, such as vault.store, or a family, such as vault.")
@click.option("--since", type=Moment(past=True), help="A date, a time, or how long ago (2h).")
@limit_option
def events(agent: str | None, type: str | None, since: datetime | None, limit: int | None) -> None:
    """Print your events as JSON Lines, oldest first."""
    with talking_to(current_connection()) as engram:
        for event in engram.events(agent=agent, type=type, since=since, limit=limit):
            click.echo(json.dumps(event))


@trail.command()
@click.argument("event")
@click.argument("file", type=click.File("w", lazy=True), default="-")
def receipt(event: str, file: TextIO) -> None:
    """Print the receipt of an EVENT, given by its id, or write it to FILE. `engram verify` checks it."""
    with talking_to(current_connection()) as engram:
        proof = engram.receipt(event.strip())
    file.write(json.dumps(proof, indent=2) + "\n")


def show_checkpoint(reply: Json) -> Iterator[str]:
    yield from display.fields(
        {**reply, **(reply["checkpoint"] or {"size": "0"})}, ("signer", "log", "size", "root", "at")
    )
    if reply["consistent_with"]:
        yield f"The log has only grown since it had {' and '.join(map(str, reply['consistent_with']))} events."
    elif reply["checkpoint"]:
        yield "This is the first checkpoint seen here from this signer. The next will be compared with it."


@trail.command()
@since_option
@signer_option
@answers(show_checkpoint)
def checkpoint(engram: Engram, since: BinaryIO | None, signer: str | None) -> Json:
    """Show the signer and the latest checkpoint, and check that the log has only grown since you last looked."""
    return _witness(engram, since, signer)


def show_check(reply: Json) -> Iterator[str]:
    yield from show_checkpoint(reply)
    yield f"Every sealed event is as it was. Sealed: {reply['size']}. Waiting: {reply['waiting']}."


@trail.command()
@since_option
@signer_option
@answers(show_check)
def check(engram: Engram, since: BinaryIO | None, signer: str | None) -> Json:
    """As an admin, also compare every sealed audit row with the log. The status is 1 if one was changed or removed."""
    checked = engram.check_trail()
    if checked["faults"]:
        raise click.ClickException("\n".join(["Not verified.", *map(one_line, checked["faults"])]))
    return {**_witness(engram, since, signer), **checked}


def _witness(engram: Engram, since: BinaryIO | None, signer: str | None) -> dict[str, Any]:
    """A database that is cut back to an earlier state is sound in itself. Only what was kept outside it can tell."""
    status = engram.trail()
    kept = Home.current().path / "checkpoints" / f"{_file_name(status['signer'], status['log'])}.json"
    with proving():
        latest = Checkpoint.model_validate(status["checkpoint"]) if status["checkpoint"] else None
        if latest:
            latest.verify()
            require_signer(latest, signer)
        sizes = {_grown_from(engram, since, latest)} if since else set()
        if kept.exists():
            try:
                with kept.open("rb") as file:
                    sizes.add(_grown_from(engram, file, latest))
            except Unproven as fault:
                raise Unproven(
                    f"{fault} If a backup was restored, that is why: delete {kept} to start afresh."
                ) from None
    if latest:
        Home.current().path.mkdir(mode=0o700, parents=True, exist_ok=True)
        kept.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(kept, latest.model_dump_json())
    return {**status, "consistent_with": sorted(sizes)}


def _file_name(signer: str, log: int) -> str:
    return "".join(filter(str.isalnum, f"{signer.rpartition(':')[2]}log{log}"))


def _grown_from(engram: Engram, file: BinaryIO, latest: Checkpoint | None) -> int:
    document = read_document(file)
    earlier = Checkpoint.model_validate(
        document.get("checkpoint", document) if isinstance(document, dict) else document
    )
    if latest is None or latest.size < earlier.size:
        raise Unproven(
            f"The log had {earlier.size} events at {earlier.at}, and now has {latest.size if latest else 0}."
        )
    path = engram.consistency_proof(earlier.size, latest.size)["path"]
    Consistency(since=earlier.size, path=path, checkpoint=latest).verify(earlier)
    return earlier.size
