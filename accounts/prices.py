"""What work costs at the operator's prices."""

from decimal import Decimal
from fractions import Fraction

from django.conf import settings

from accounts.money import rounded_up

GIGABYTE = 10**9
MILLION = 10**6


def storage_cost(size: int, replicas: int, days: int | Fraction) -> Decimal:
    return rounded_up(Fraction(settings.ENGRAM_PRICE_GB_DAY) * size * replicas * days / GIGABYTE)


def token_cost(prompt_tokens: int, completion_tokens: int) -> Decimal:
    asking = Fraction(settings.ENGRAM_PRICE_MILLION_INPUT_TOKENS) * prompt_tokens
    answering = Fraction(settings.ENGRAM_PRICE_MILLION_OUTPUT_TOKENS) * completion_tokens
    return rounded_up((asking + answering) / MILLION)
