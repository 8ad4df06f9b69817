"""Nominations of notes that have gone unused."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from memories.models import Channel, Memory
from suggestions.checkup.store import Store
from suggestions.models import Item


def nominate_neglected(store: Store) -> Iterator[Item]:
    now = timezone.now()
    for row in store.rows:
        if not row.is_statement or row.channel == Channel.ARTIFACT or row.commitment == Memory.Commitment.LOCKED:
            continue
        if row.last_used_at is None and now - row.created_at > timedelta(days=settings.ENGRAM_DORMANT_DAYS):
            yield Item(action="unrecalled", about=[row.serial])
        elif row.last_used_at and now - row.last_used_at > timedelta(days=settings.ENGRAM_STALE_DAYS):
            yield Item(action="stale", about=[row.serial])
