"""How long a chat's turns last, and what erasing a memory takes from them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from memories.models import Provenance
from recall.models import Turn
from sharing.places import in_binding


def own_turns(actor: Actor) -> QuerySet[Turn]:
    oldest = timezone.now() - timedelta(days=settings.ENGRAM_WORKING_MEMORY_DAYS)
    within = in_binding(actor, project="context__project_id")
    return Turn.objects.filter(within, owner=actor.user_id, created_at__gt=oldest)


def erase_mentions(*, serials: Sequence[int], **signal: Any) -> None:
    Turn.objects.filter(source__in=Provenance.objects.filter(memory__in=serials).values("source")).delete()
    Turn.objects.exclude(answer="").filter(built_on__overlap=serials).update(answer="", answered_by="")
