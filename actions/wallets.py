"""Wallets. You see yours and your agents'. An admin sees all, and alone funds and caps them."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Annotated
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from pydantic import PlainSerializer

from accounts import models, wallets
from accounts.actor import Ability, Actor
from accounts.audit import audit
from accounts.errors import Invalid, found
from accounts.money import ZERO, spelled
from accounts.users import find_user, named, present_users
from actions.base import PAGE_SIZE, Page, Reply, action, newest_first

Amount = Annotated[Decimal, PlainSerializer(spelled, return_type=str)]


class Prices(Reply):
    gb_day: Amount
    million_input_tokens: Amount
    million_output_tokens: Amount


class Wallet(Reply):
    # Its user's.
    id: UUID
    user: str
    funded: Amount
    spent: Amount
    balance: Amount
    cap: Amount | None
    # Set aside for calls to the language model that are under way.
    held: Amount
    # The most that the budget guard would let through now.
    available: Amount


class StatementLine(Reply):
    id: UUID
    at: datetime
    purpose: str
    amount: Amount
    balance: Amount
    spent: Amount


@action(writes=False)
def get_prices(actor: Actor) -> Prices:
    """What the operator charges for a replica in the vault, and for the language model."""
    return Prices(
        gb_day=settings.ENGRAM_PRICE_GB_DAY,
        million_input_tokens=settings.ENGRAM_PRICE_MILLION_INPUT_TOKENS,
        million_output_tokens=settings.ENGRAM_PRICE_MILLION_OUTPUT_TOKENS,
    )


@action(Ability.RECALL, writes=False)
def get_wallet(actor: Actor, *, user: str | None = None) -> Wallet:
    """Your wallet, or another that you may see."""
    return _describe([_find_visible(actor, user)])[0]


@action(Ability.RECALL, writes=False)
def list_wallets(actor: Actor, *, cursor: str | None = None, limit: int = PAGE_SIZE) -> Page[Wallet]:
    """Your wallet and your agents'. For an admin, every member's."""
    users, next_cursor = newest_first([_visible(actor)], cursor, limit)
    return Page[Wallet](results=_describe(users), next=next_cursor)


@action(Ability.RECALL, writes=False)
def get_statement(
    actor: Actor, *, user: str | None = None, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[StatementLine]:
    """What went into and out of a wallet, newest first, with its totals after each line."""
    entries = models.WalletEntry.objects.filter(user=_find_visible(actor, user))
    rows, next_cursor = newest_first([entries], cursor, limit)
    lines = [StatementLine.model_validate(row, from_attributes=True) for row in rows]
    return Page[StatementLine](results=lines, next=next_cursor)


@action(Ability.APPROVE)
def fund_wallet(actor: Actor, *, id: str, amount: Decimal) -> Wallet:
    """As an admin, add to a user's funds. A negative amount takes unspent funds back."""
    user = _find_as_admin(actor, id)
    if not amount:
        raise Invalid("Give an amount other than 0.", field="amount")
    wallets.fund(user.id, amount)
    audit(actor, "wallet.funded", user.id, amount=spelled(amount))
    return _describe([user])[0]


@action(Ability.APPROVE)
def cap_wallet(actor: Actor, *, id: str, cap: Decimal) -> Wallet:
    """As an admin, set the most that a user may have spent in all."""
    return _change_cap(actor, id, cap)


@action(Ability.APPROVE)
def uncap_wallet(actor: Actor, *, id: str) -> Wallet:
    """As an admin, remove a cap. The funds are then the only limit."""
    return _change_cap(actor, id, None)


def _change_cap(actor: Actor, reference: str, cap: Decimal | None) -> Wallet:
    user = _find_as_admin(actor, reference)
    wallets.set_cap(user.id, cap)
    audit(actor, "wallet.capped", user.id, cap=None if cap is None else spelled(cap))
    return _describe([user])[0]


def _find_as_admin(actor: Actor, reference: str) -> models.User:
    actor.require_admin()
    return find_user(reference)


def _visible(actor: Actor) -> QuerySet[models.User]:
    actor.require_unbound()
    mine = Q(id=actor.user_id) | Q(lineage__contains=[actor.user_id])
    return present_users() if actor.is_admin else present_users().filter(mine)


def _find_visible(actor: Actor, reference: str | None) -> models.User:
    return found(_visible(actor).filter(named(reference or actor.user_id)).first(), "wallet")


def _describe(users: Sequence[models.User]) -> list[Wallet]:
    ids = [user.id for user in users]
    rows, holds = models.Wallet.objects.in_bulk(ids), wallets.held_for(ids)
    return [_described(user, rows.get(user.id) or models.Wallet(), holds.get(user.id, ZERO)) for user in users]


def _described(user: models.User, row: models.Wallet, held: Decimal) -> Wallet:
    return Wallet(
        id=user.id,
        user=user.name,
        funded=row.funded,
        spent=row.spent,
        balance=row.funded - row.spent,
        cap=row.cap,
        held=held,
        available=wallets.available(row, held),
    )
