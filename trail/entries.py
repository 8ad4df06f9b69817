"""An audit row as the log holds it. Every leaf's hash depends on this form, so it can never change."""

import json
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from accounts.models import AuditEvent
from trail.proofs import LARGEST


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 20 and abs(int(digits)) <= LARGEST else digits


# A number that canonical JSON would round or refuse is kept as its digits, so that no row can stop the sealing.
_DETAIL = json.JSONDecoder(parse_float=str, parse_int=_integer)


def entries_for(ids: Collection[UUID]) -> dict[UUID, dict[str, Any]]:
    rows = AuditEvent.objects.filter(id__in=ids).values_list(
        "id", "at", "actor", "token_label", "verb", "subject", Cast("detail", TextField())
    )
    return {
        event_id: {
            "id": str(event_id),
            "at": timestamp(at),
            "actor": actor and str(actor),
            "token_label": token_label,
            "type": verb,
            "subject": subject and str(subject),
            "detail": _DETAIL.decode(detail),
        }
        for event_id, at, actor, token_label, verb, subject, detail in rows
    }


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
