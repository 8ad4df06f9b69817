from collections.abc import Iterable
from typing import Any
from uuid import UUID

from accounts.actor import Actor
from accounts.models import AuditEvent
from accounts.sql import insert


def audit(actor: Actor | None, verb: str, subject: UUID | None, **detail: Any) -> None:
    audit_each(actor, verb, [subject], **detail)


def audit_each(actor: Actor | None, verb: str, subjects: Iterable[UUID | None], **detail: Any) -> None:
    user_id, label = (actor.user_id, actor.token_label) if actor else (None, "")
    insert([AuditEvent(actor_id=user_id, token_label=label, verb=verb, subject=s, detail=detail) for s in subjects])
