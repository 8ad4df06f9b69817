"""Wallets, and the budget guard. Whoever changes a wallet or its holds locks its row first, so spenders take turns."""

from collections.abc import Collection
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.db.models import Sum
from django.utils import timezone

from accounts.errors import Conflict, Refusal
from accounts.models import Hold, Wallet, WalletEntry
from accounts.money import ZERO, spelled


class OverBudget(Refusal):
    status = 402
    code = "over_budget"


def wallet_of(user_id: UUID) -> Wallet:
    return Wallet.objects.filter(user=user_id).first() or Wallet(user_id=user_id)


def held_for(user_ids: Collection[UUID]) -> dict[UUID, Decimal]:
    holds = Hold.objects.filter(user__in=user_ids, expires_at__gt=timezone.now())
    return dict(holds.values_list("user").annotate(Sum("amount")))


def available(wallet: Wallet, held: Decimal) -> Decimal:
    limit = wallet.funded if wallet.cap is None else min(wallet.funded, wallet.cap)
    return max(limit - wallet.spent - held, ZERO)


def charge(user_id: UUID, cost: Decimal, purpose: str) -> None:
    """Pay before the work, in its transaction: if that is rolled back, so is the payment. Free work locks nothing."""
    if cost:
        _pay(_guarded(user_id, cost), cost, purpose)


def refund(user_id: UUID, amount: Decimal, purpose: str) -> None:
    """Give back part of a charge, for work that turned out smaller."""
    if amount:
        _pay(_locked(user_id), -amount, purpose)


def hold(hold_id: UUID, user_id: UUID, most: Decimal, until: datetime) -> None:
    """Set aside the most that some work can cost, until `settle`."""
    _guarded(user_id, most)
    # Not at once, since work that overran its hold still comes to pay.
    Hold.objects.filter(user=user_id, expires_at__lte=timezone.now() - timedelta(days=1)).delete()
    Hold.objects.create(id=hold_id, user_id=user_id, amount=most, expires_at=until)


def holder_of(hold_id: UUID) -> UUID | None:
    return Hold.objects.filter(id=hold_id).values_list("user", flat=True).first()


def settle(hold_id: UUID, user_id: UUID, cost: Decimal, purpose: str) -> Decimal:
    """End a hold and pay for its work. Returns what was paid, which is never more than the guard allowed."""
    wallet = _locked(user_id)
    allowed = Hold.objects.filter(id=hold_id, expires_at__gt=timezone.now()).values_list("amount", flat=True).first()
    Hold.objects.filter(id=hold_id).delete()
    if paid := min(cost, allowed or available(wallet, _held(user_id))):
        _pay(wallet, paid, purpose)
    return paid


def fund(user_id: UUID, amount: Decimal) -> None:
    """A negative amount takes back funds that are neither spent nor held."""
    wallet = _locked(user_id)
    if -amount > (unused := wallet.funded - wallet.spent - _held(user_id)):
        raise Conflict(f"Only {spelled(unused)} is left to take back.", code="not_enough_funds", field="amount")
    wallet.funded += amount
    _enter(wallet, amount, "wallet.funded")


def set_cap(user_id: UUID, cap: Decimal | None) -> None:
    wallet = _locked(user_id)
    wallet.cap = cap
    wallet.save(update_fields=["cap"])


def _guarded(user_id: UUID, cost: Decimal) -> Wallet:
    if cost < 0:
        raise ValueError("A cost is never negative.")
    wallet = _locked(user_id)
    # Read after the lock, to see the holds of whoever had it before.
    left = available(wallet, _held(user_id))
    if cost > left:
        remedy = "raise its cap" if wallet.cap is not None and wallet.cap < wallet.funded else "fund it"
        raise OverBudget(f"This costs {spelled(cost)}, and the wallet allows {spelled(left)}. An admin can {remedy}.")
    return wallet


def _locked(user_id: UUID) -> Wallet:
    return Wallet.objects.select_for_update().get_or_create(user_id=user_id)[0]


def _held(user_id: UUID) -> Decimal:
    return held_for([user_id]).get(user_id, ZERO)


def _pay(wallet: Wallet, cost: Decimal, purpose: str) -> None:
    wallet.spent += cost
    _enter(wallet, -cost, purpose)


def _enter(wallet: Wallet, amount: Decimal, purpose: str) -> None:
    wallet.save(update_fields=["funded", "spent"])
    WalletEntry.objects.create(
        user_id=wallet.user_id, purpose=purpose, amount=amount, balance=wallet.funded - wallet.spent, spent=wallet.spent
    )
