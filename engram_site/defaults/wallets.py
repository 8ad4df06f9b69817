"""Prices, in a unit of the operator's choosing. At zero, nobody needs a wallet."""

from decimal import Decimal, InvalidOperation

from django.core.exceptions import ImproperlyConfigured

from accounts.money import MOST
from engram_site.defaults.environment import text


def _price(name: str) -> Decimal:
    try:
        if 0 <= (price := Decimal(text(name) or 0)) <= MOST:
            return price
    except InvalidOperation:
        pass
    raise ImproperlyConfigured(f"{name} must be a price like 0.25, from 0 to {MOST}.")


# For one replica in the vault.
ENGRAM_PRICE_GB_DAY = _price("ENGRAM_PRICE_GB_DAY")
ENGRAM_PRICE_MILLION_INPUT_TOKENS = _price("ENGRAM_PRICE_MILLION_INPUT_TOKENS")
ENGRAM_PRICE_MILLION_OUTPUT_TOKENS = _price("ENGRAM_PRICE_MILLION_OUTPUT_TOKENS")
