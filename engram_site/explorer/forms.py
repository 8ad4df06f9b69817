"""From what a browser's form sends to what a REST serializer takes."""

from datetime import datetime, timedelta
from typing import Any

from django.http import QueryDict
from django.utils import timezone
from rest_framework import serializers

from accounts.errors import Invalid
from engram_site.api.fields import Strict

LIFETIMES = {
    "hour": ("In 1 hour", timedelta(hours=1)),
    "day": ("In 1 day", timedelta(days=1)),
    "week": ("In 7 days", timedelta(days=7)),
    "month": ("In 30 days", timedelta(days=30)),
    "year": ("In 1 year", timedelta(days=365)),
}
LIFETIME_CHOICES = [("", "Never"), *((name, label) for name, (label, _) in LIFETIMES.items())]


def form_data(serializer: type[Strict], sent: QueryDict) -> dict[str, Any]:
    """The serializer's own fields. A browser sends every control, so an empty one means that it was left out."""
    data: dict[str, Any] = {}
    for name, field in serializer._declared_fields.items():
        # A browser turns each line end of a text area into CRLF.
        values = [value.replace("\r\n", "\n") for value in sent.getlist(name)]
        values = [value for value in values if value or getattr(field, "allow_blank", False)]
        if values:
            data[name] = values if isinstance(field, serializers.ListField) else values[-1]
    return data


def expiry(sent: QueryDict) -> datetime | None:
    chosen = sent.get("lifetime")
    if chosen and chosen not in LIFETIMES:
        raise Invalid(f"Choose one of: {', '.join(LIFETIMES)}.", field="lifetime")
    return timezone.now() + LIFETIMES[chosen][1] if chosen else None


def comma_separated(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
