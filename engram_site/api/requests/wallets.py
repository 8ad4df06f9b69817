from decimal import Decimal
from typing import Any

from rest_framework import serializers

from accounts.money import MOST, PLACES
from engram_site.api.fields import Line, Strict
from engram_site.api.requests.common import Paged

# A JSON number is read as a float, which keeps this many digits exactly.
_FLOAT_DIGITS = 15


class Money(serializers.DecimalField):
    default_error_messages = {"invalid": "Give an amount such as 12.50, with a point and no other sign or separator."}

    def __init__(self, min_value: Decimal, **options: Any) -> None:
        super().__init__(None, PLACES, min_value=min_value, max_value=MOST, **options)

    def validate_precision(self, value: Decimal) -> Decimal:
        # The bounds are checked only after rounding to the places, which fails for a huge number.
        if value.copy_abs() > MOST:
            raise serializers.ValidationError(f"An amount is at most {MOST}.")
        return super().validate_precision(value)

    def to_internal_value(self, data: Any) -> Decimal:
        amount = super().to_internal_value(data)
        if isinstance(data, float) and len(amount.normalize().as_tuple().digits) > _FLOAT_DIGITS:
            raise serializers.ValidationError("Send an amount of this many digits as a string, to keep it exact.")
        return amount


class WalletChoice(Strict):
    user = Line(required=False, help_text="An agent of yours or, for an admin, any member. Default: you.")


class StatementFilters(Paged, WalletChoice):
    pass


class Funding(Strict):
    amount = Money(-MOST)


class Capping(Strict):
    cap = Money(Decimal(0))
