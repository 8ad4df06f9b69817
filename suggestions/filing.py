"""Putting things in an inbox, and who may."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.actor import Actor, Place
from accounts.errors import Forbidden, Throttled
from accounts.models import User
from accounts.sql import insert, take_turns
from memories.credentials import holds_credential
from sharing.grants import unexpired
from sharing.models import GRANT_MODELS
from suggestions.models import Item, Mute, Recap


def candidate(note: Mapping[str, Any], *, about: Sequence[int] = (), section: str = "") -> Item:
    options = {name: value for name, value in note.items() if name not in ("note", "evidence")}
    if "occurred_at" in options:
        options["occurred_at"] = options["occurred_at"].isoformat()
    text, evidence = note["note"], note.get("evidence", "")
    return Item(
        text=text,
        evidence=evidence,
        options=options,
        section=section,
        about=list(about),
        likely_secret=holds_credential(f"{text}\n{evidence}"),
    )


def send(sender: Actor, recipient: User, items: Sequence[Item], place: Place, title: str = "") -> Recap:
    _check_may_send(sender, recipient)
    recap = Recap(recipient=recipient, sender_id=sender.user_id, token_label=sender.token_label, title=title)
    return file(recap, items, place)


def nominate(
    recipient_id: UUID, kind: Recap.Kind, items: Sequence[Item], place: Place, *, title: str, group: str = ""
) -> Recap:
    """File something that Engram itself noticed."""
    alike = Recap.objects.filter(recipient=recipient_id, status=Recap.Status.OPEN, group=group)
    # An entry is archived whole, so what joined an old one would go before its time.
    alike = alike.filter(created_at__gt=timezone.now() - timedelta(days=1))
    joined = alike.select_for_update().first() if group else None
    return file(joined or Recap(recipient_id=recipient_id, kind=kind, title=title, group=group), items, place)


def file(recap: Recap, items: Sequence[Item], place: Place) -> Recap:
    if recap._state.adding:
        recap.project_id, recap.context_id = place.project, place.context
        if not any(item.status == Item.Status.PENDING for item in items):
            recap.status = Recap.Status.DECIDED
        insert([recap])
    for item in items:
        item.recap = recap
    insert(items)
    return recap


def _check_may_send(sender: Actor, recipient: User) -> None:
    if sender.is_agent and not _answers_to(sender, recipient):
        raise Forbidden(
            "An agent suggests to its responsible person, its parent, or a user who has granted it something.",
            code="not_connected",
        )
    # Muting an agent mutes the sub-agents that it could otherwise send through.
    if Mute.objects.filter(recipient=recipient, sender__in=[sender.user_id, *sender.lineage]).exists():
        raise Forbidden("This user takes no suggestions from you.", code="muted")
    take_turns("suggesting", sender.user_id)
    lately = Recap.objects.filter(sender=sender.user_id, created_at__gt=timezone.now() - timedelta(hours=1))
    if lately.count() >= settings.ENGRAM_SUGGESTIONS_PER_HOUR:
        raise Throttled(f"At most {settings.ENGRAM_SUGGESTIONS_PER_HOUR} suggestions an hour. Send items together.")


def _answers_to(agent: Actor, user: User) -> bool:
    return user.id in (agent.user_id, agent.lineage[0], agent.lineage[-1]) or any(
        unexpired(model).filter(user=agent.user_id, grantor=user).exists() for model in GRANT_MODELS
    )
