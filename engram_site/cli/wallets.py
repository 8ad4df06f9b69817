"""`engram wallet`."""

from collections.abc import Iterator

import click
from engram_client import Engram

from engram_site.cli import display
from engram_site.cli.client import ListsByDefault, answers, limit_option
from engram_site.cli.display import Json

_WALLET = ("user", "available", "balance", "spent", "cap", "funded", "held")
# So that -5 is an amount.
_TAKES_NEGATIVES = {"ignore_unknown_options": True}


def show_wallet(shown: Json) -> Iterator[str]:
    return display.fields(shown, _WALLET)


@click.group(cls=ListsByDefault)
def wallet() -> None:
    """See what you may spend on the vault and the language model. Admins fund and cap wallets."""


@wallet.command("list")
@answers(display.as_table(*_WALLET[:-2], empty="No wallets."))
def list_wallets(engram: Engram) -> Iterator[Json]:
    """Your wallet and your agents'. For an admin, every member's."""
    return engram.wallets()


@wallet.command()
@click.argument("user", required=False)
@answers(show_wallet)
def show(engram: Engram, user: str | None) -> Json:
    """One wallet: yours, or USER's."""
    return engram.wallet(user)


@wallet.command()
@click.argument("user", required=False)
@limit_option
@answers(display.as_table("at", "purpose", "amount", "balance", "spent", empty="Nothing has been paid in or out."))
def statement(engram: Engram, user: str | None, limit: int | None) -> Iterator[Json]:
    """What went into and out of your wallet, or USER's, newest first."""
    return engram.statement(user, limit=limit)


@wallet.command()
@answers(lambda reply: display.fields(reply, reply))
def prices(engram: Engram) -> Json:
    """What the operator charges."""
    return engram.prices()


@wallet.command(context_settings=_TAKES_NEGATIVES)
@click.argument("user")
@click.argument("amount")
@answers(show_wallet)
def fund(engram: Engram, user: str, amount: str) -> Json:
    """Add AMOUNT to USER's funds. A negative amount takes unspent funds back."""
    return engram.fund_wallet(user, amount)


@wallet.command(context_settings=_TAKES_NEGATIVES)
@click.argument("user")
@click.argument("amount")
@answers(show_wallet)
def cap(engram: Engram, user: str, amount: str) -> Json:
    """Set the most that USER may have spent in all. The AMOUNT `none` removes the cap."""
    return engram.cap_wallet(user, None if amount.strip().lower() == "none" else amount)
