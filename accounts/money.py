"""Amounts, in whatever unit the operator sets prices in. They are decimals, and travel as strings."""

from decimal import Decimal
from fractions import Fraction
from math import ceil

PLACES = 9
# Within the 28 digits that Python's decimals add and subtract exactly.
DIGITS = 27
# The most that one price, cap or payment may be.
MOST = Decimal(10**12)
ZERO = Decimal(0)


def rounded_up(amount: Fraction) -> Decimal:
    """Up, so that nothing with a price becomes free by being small."""
    return Decimal(f"{ceil(amount * 10**PLACES)}e-{PLACES}")


def spelled(amount: Decimal) -> str:
    """With no exponent and no trailing zeros."""
    return f"{amount.normalize() + 0:f}"
