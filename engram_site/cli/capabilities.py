"""The commands of `engram vault` for capability tokens. Cryptography is imported only by those that need it."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
from engram_client import Engram

from accounts.errors import Refusal
from engram_site.cli import display
from engram_site.cli.client import answers, json_option, say, talking_to
from engram_site.cli.display import Json
from engram_site.cli.inputs import Duration, words_or_input
from engram_site.cli.vault_options import agent_option, fetch_into, output_argument
from engram_site.connect.credentials import current_connection
from engram_site.connect.text import one_line

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

_TERMS = ("id", "cid", "issuer", "recipient", "to", "scope", "issued_at", "expires_at")
_LONGEST_KEY_FILE = 4096

key_option = click.option(
    "--key",
    "key_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An Ed25519 private key in PEM. Default: the one that the server holds for you.",
)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def keygen(file: Path, as_json: bool) -> None:
    """Make a key that no server holds, in a new FILE, and print its did:key."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    pem = Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    try:
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(pem)
    except OSError as error:
        raise click.ClickException(f"Cannot make {one_line(file)}: {error.strerror}.") from None
    _print_did(file, as_json)


@click.command()
@key_option
@json_option
def identity(key_file: Path | None, as_json: bool) -> None:
    """Your did:key, for whoever will delegate to you."""
    _print_did(key_file, as_json)


@click.command()
@click.argument("cid")
@click.argument("to")
@click.option("--for", "seconds", type=Duration(), help="Such as 10m or 7d. Default: an hour.")
@answers(lambda made: [*display.fields(made, _TERMS), display.secret(made)])
def delegate(engram: Engram, cid: str, to: str, seconds: int | None) -> Json:
    """Issue a token that lets a did:key, or a colleague, read one object."""
    return engram.delegate(cid, to, ttl_seconds=seconds)


@click.command("capabilities")
@click.argument("cid", required=False)
@agent_option
@answers(display.as_table("id", "cid", "to", "recipient", "redeemed", "expires_at", empty="No capability tokens."))
def list_capabilities(engram: Engram, cid: str | None, agent: str | None) -> Iterator[Json]:
    """The tokens that you issued and that have not ended."""
    return engram.capabilities(cid=cid, agent=agent)


@click.command()
@click.argument("id")
@agent_option
@answers(lambda reply: "The token can no longer be redeemed.")
def revoke(engram: Engram, id: str, agent: str | None) -> Json:
    """End a token, by its id."""
    engram.revoke_capability(id, agent=agent)
    return {"id": id}


@click.command()
@click.argument("token")
@click.option("--recipient", help="The did:key that it must be for. With this or --key, no server is asked.")
@click.option("--issuer", help="The did:key that must have signed it.")
@key_option
@json_option
def verify(token: str, recipient: str | None, issuer: str | None, key_file: Path | None, as_json: bool) -> None:
    """Check the structure, signature, recipient and expiry of TOKEN, or - for standard input."""
    from vault import tokens

    try:
        expected = recipient.strip() if recipient else _did(key_file)
        terms = tokens.verify(_token(token), expected, issuer and issuer.strip()).terms()
    except Refusal as refusal:
        raise click.ClickException(refusal.detail) from None
    if as_json:
        click.echo(json.dumps(terms))
    else:
        say([*display.fields(terms, _TERMS), "Valid, unless it was revoked: only its server knows that."])


@click.command()
@click.argument("token")
@output_argument
@key_option
def redeem(token: str, file: Path, key_file: Path | None) -> None:
    """Write the object that TOKEN names to FILE. Either may be -, for standard input or output."""
    token, proof = _token(token), None
    if key_file:
        from vault.tokens import prove

        proof = prove(_load(key_file), token)
    fetch_into(file, lambda engram, path: engram.redeem_to(token, path, proof=proof))


def _token(given: str) -> str:
    """A token has no spaces, but mail and terminals break long lines."""
    token = "".join(words_or_input((given,), "token").split())
    if not token.isascii():
        raise click.ClickException("This is not a capability token: it holds other characters than ASCII.")
    return token


def _print_did(key_file: Path | None, as_json: bool) -> None:
    did = _did(key_file)
    say(json.dumps({"did": did}) if as_json else did)


def _did(key_file: Path | None) -> str:
    if key_file:
        from trail.did import did_of

        return did_of(_load(key_file).public_key())
    with talking_to(current_connection()) as engram:
        return engram.vault_identity()["did"]


def _load(file: Path) -> "Ed25519PrivateKey":
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        with file.open("rb") as stream:
            key = load_pem_private_key(stream.read(_LONGEST_KEY_FILE), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise click.ClickException(f"{one_line(file)} is not an Ed25519 private key in PEM, without a passphrase.")
    return key


COMMANDS = [delegate, list_capabilities, revoke, verify, redeem, identity, keygen]
