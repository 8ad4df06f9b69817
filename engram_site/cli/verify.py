"""`engram verify`, which needs neither a server nor Django."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, BinaryIO

import click
from pydantic import ValidationError

from engram_site.cli.client import json_option, say
from engram_site.cli.inputs import read_text
from engram_site.connect.text import one_line
from trail.did import key_of
from trail.proofs import Checkpoint, Receipt, Unproven


def _did(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    try:
        key_of(value.strip())
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return value.strip()


signer_option = click.option(
    "--signer", envvar="ENGRAM_SIGNER", callback=_did, metavar="DID", help="Accept only this did:key as the signer."
)


@click.command()
@click.argument("receipt", type=click.File("rb"))
@signer_option
@click.option("--chain", metavar="URL", help="Also look its anchor up, at this JSON-RPC node.")
@json_option
def verify(receipt: BinaryIO, signer: str | None, chain: str | None, as_json: bool) -> None:
    """Check a RECEIPT, which is a file or - for standard input, with no server. The status is 1 if it does not hold."""
    with proving():
        proof = Receipt.model_validate(read_document(receipt))
        proof.verify()
        require_signer(proof.checkpoint, signer)
        anchored_at = _time_on_chain(proof, chain) if chain else None
    verdict = {
        "verified": True,
        "event": proof.event,
        "position": proof.position,
        "checkpoint": proof.checkpoint.model_dump(),
        "signer_pinned": bool(signer),
        "anchored_at": anchored_at,
    }
    if as_json:
        click.echo(json.dumps(verdict))
    else:
        say(map(one_line, _in_words(proof, bool(signer), anchored_at)))


@contextmanager
def proving() -> Iterator[None]:
    try:
        yield
    except Unproven as fault:
        raise click.ClickException(f"Not verified. {one_line(fault)}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the document"
        raise click.ClickException(
            one_line(f"Not verified. This is no {error.title.lower()}. {where}: {first['msg']}")
        ) from None


def read_document(file: BinaryIO) -> Any:
    try:
        return json.loads(read_text(file), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        raise Unproven("The file is not one JSON document.") from None


def require_signer(checkpoint: Checkpoint, signer: str | None) -> None:
    if signer and checkpoint.signer != signer:
        raise Unproven(f"It was signed by {checkpoint.signer}, and not by the signer that you expect.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # A reader would see both values, and only the last would have been checked.
    if len(fields := dict(pairs)) < len(pairs):
        raise Unproven("The file gives a field twice.")
    return fields


def _time_on_chain(proof: Receipt, url: str) -> str:
    if proof.anchor is None:
        raise Unproven("The receipt has no anchor. Fetch it again once its event is anchored.")
    if not find_spec("web3"):
        raise click.ClickException("--chain needs Engram's extra `chain`.")
    from trail.chain import Chain, ChainFault

    try:
        return Chain(url.strip()).time_of(proof.anchor, proof.checkpoint).isoformat()
    except ChainFault as fault:
        raise click.ClickException(one_line(fault)) from None


def _in_words(proof: Receipt, is_pinned: bool, anchored_at: str | None) -> Iterator[str]:
    event, checkpoint = proof.event, proof.checkpoint
    yield f"The receipt holds: {event.get('type')} at {event.get('at')}, event {event.get('id')}."
    yield f"Its detail: {json.dumps(event.get('detail'))}"
    yield f"It is at position {proof.position} of log {checkpoint.log}, sealed at {checkpoint.at}."
    yield f"Signed by {checkpoint.signer}{', as you expect' if is_pinned else ''}."
    if not is_pinned:
        yield "Anyone can make a key. Pass --signer with the installation's own to rule out another."
    if proof.anchor:
        place = f"chain {proof.anchor.chain_id}, in block {proof.anchor.block}"
        yield (
            f"Anchored on {place}, at {anchored_at}."
            if anchored_at
            else f"It claims an anchor on {place}. --chain checks that."
        )
