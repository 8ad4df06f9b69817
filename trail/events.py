"""Structured events: audit rows that also give an operation's policy, checks, outcome and spend."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts import wallets
from accounts.actor import Actor
from accounts.aftermath import afterwards
from accounts.audit import append
from accounts.errors import Refusal
from accounts.ids import new_id
from accounts.money import ZERO, spelled
from accounts.tenancy import current_organization_id, tenant

# Where in an audit row's detail the structure is kept.
STRUCTURE = "operation"


class Outcome(StrEnum):
    DONE = "done"
    REFUSED = "refused"
    FAILED = "failed"


@dataclass
class Operation:
    """It holds ids, counts and fixed words. Never text, a file's name, a CID or any other hash of content."""

    # None for Engram's own work that concerns no one user.
    user_id: UUID | None
    type: str
    subject: UUID | None = None
    token_label: str = ""
    policy: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, bool] = field(default_factory=dict)
    detail: dict[str, Any] = field(default_factory=dict)
    spend: Decimal = ZERO
    # The event's id, by which its receipt is fetched.
    id: UUID = field(default_factory=new_id)

    def charge(self, cost: Decimal) -> None:
        """The budget guard: pay `cost` now, or raise `OverBudget`. Call it before the work."""
        assert self.user_id
        self.checks["budget"] = False
        wallets.charge(self.user_id, cost, self.type)
        self.checks["budget"] = True
        self.spend += cost

    def refund(self, amount: Decimal) -> None:
        """Give back part of what this operation was charged."""
        assert self.user_id and 0 <= amount <= self.spend
        wallets.refund(self.user_id, amount, self.type)
        self.spend -= amount

    def emit(self, outcome: Outcome = Outcome.DONE, reason: str | None = None) -> None:
        """Write the event in the current transaction."""
        structure = {
            "policy": self.policy,
            "checks": self.checks,
            "outcome": outcome,
            "reason": reason,
            "spend": spelled(self.spend),
            "running_total": spelled(wallets.wallet_of(self.user_id).spent) if self.user_id else None,
        }
        detail = {**self.detail, STRUCTURE: structure}
        append(self.user_id, self.token_label, self.type, {self.id: self.subject}, detail)


@contextmanager
def operation(actor: Actor, type: str, subject: UUID | None = None, **detail: Any) -> Iterator[Operation]:
    """Emit one event for the block. If it raises, its writes and charges are undone, and the event still stays."""
    assert current_organization_id() == actor.organization_id
    event = Operation(actor.user_id, type, subject, actor.token_label, detail=detail)
    try:
        with transaction.atomic():
            yield event
            event.emit()
    except Exception as error:
        reason = error.code if isinstance(error, Refusal) else "server_error"
        outcome = Outcome.REFUSED if isinstance(error, Refusal) and error.status < 500 else Outcome.FAILED
        event.spend = ZERO
        afterwards(lambda: _emit_alone(actor.organization_id, event, outcome, reason))
        raise


def _emit_alone(organization_id: int, event: Operation, outcome: Outcome, reason: str) -> None:
    with tenant(organization_id):
        event.emit(outcome, reason)
