"""The budget guard for the language model: hold the most that a call can cost, then pay for what it used."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts import wallets
from accounts.models import User
from accounts.prices import token_cost
from accounts.tenancy import tenant
from memories.language_model.client import Payer, Usage
from memories.language_model.consulting import hand_back_connection
from memories.language_model.faults import Refused
from trail.events import Operation, Outcome

EVENT = "model.called"
MOST_TOKENS = 10**9


def guard(call: UUID, payer: Payer | None, purpose: str, usage: Usage, **signal: Any) -> None:
    most = token_cost(usage.prompt_tokens, usage.completion_tokens)
    if payer is None or not most:
        return
    with tenant(payer.organization_id):
        user_id = _wallet_holder(payer)
        try:
            with transaction.atomic():
                wallets.hold(call, user_id, most, timezone.now() + _longest_call())
            refusal = None
        except wallets.OverBudget as error:
            refusal = error.code
            Operation(user_id, EVENT, checks={"budget": False}, detail={"purpose": purpose}).emit(
                Outcome.REFUSED, refusal
            )
    hand_back_connection()
    if refusal:
        raise Refused("the caller's wallet does not cover it")


def charge(call: UUID, payer: Payer | None, purpose: str, usage: Usage, **signal: Any) -> None:
    if payer is None or not token_cost(1, 1):
        return
    # The counts are the endpoint's word.
    tokens = {name: min(max(count, 0), MOST_TOKENS) for name, count in usage}
    cost = token_cost(**tokens)
    with tenant(payer.organization_id):
        if user_id := wallets.holder_of(call):
            paid = wallets.settle(call, user_id, cost, EVENT)
            detail = {"purpose": purpose, **tokens}
            Operation(user_id, EVENT, checks={"budget": True}, detail=detail, spend=paid).emit()
    hand_back_connection()


def _wallet_holder(payer: Payer) -> UUID:
    """A service's owner pays for its subjects."""
    for (owner,) in User.objects.filter(id=payer.user_id).values_list("service__owner"):
        return owner or payer.user_id
    raise Refused("its caller has been erased")


def _longest_call() -> timedelta:
    patience = max(settings.ENGRAM_LANGUAGE_MODEL_REQUEST_SECONDS, settings.ENGRAM_LANGUAGE_MODEL_TASK_SECONDS)
    return timedelta(seconds=patience + 2 * settings.ENGRAM_LANGUAGE_MODEL_SILENCE_SECONDS)
