from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

import orjson
from django.utils import timezone

from accounts.actor import Actor
from accounts.ids import new_id
from accounts.sql import fetch
from accounts.tenancy import current_organization_id

_APPEND = """
    WITH written AS (
        INSERT INTO accounts_auditevent (organization_id, actor_id, token_label, verb, detail, at, id, subject)
        SELECT %s::bigint, %s::uuid, %s::text, %s::text, %s::jsonb, %s::timestamptz, key::uuid, value::uuid
        FROM json_each_text(%s::json)
        RETURNING organization_id, id
    )
    INSERT INTO accounts_unsealed (organization_id, event) SELECT * FROM written
"""


def audit(actor: Actor | None, verb: str, subject: UUID | None, **detail: Any) -> None:
    audit_each(actor, verb, [subject], **detail)


def audit_each(actor: Actor | None, verb: str, subjects: Iterable[UUID | None], **detail: Any) -> None:
    user_id, label = (actor.user_id, actor.token_label) if actor else (None, "")
    append(user_id, label, verb, {new_id(): subject for subject in subjects}, detail)


def append(
    user_id: UUID | None, token_label: str, verb: str, subjects: Mapping[UUID, UUID | None], detail: Mapping[str, Any]
) -> None:
    """The one way into the trail, which also queues each row for sealing. `subjects` is keyed by the new rows' ids."""
    if subjects:
        shared = [current_organization_id(), user_id, token_label, verb, orjson.dumps(detail).decode(), timezone.now()]
        fetch(_APPEND, [*shared, orjson.dumps(subjects, option=orjson.OPT_NON_STR_KEYS).decode()])
