"""Coverage, depth and activity, as one checkup finds them."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.utils import timezone

from memories.models import Memory
from suggestions.checkup.store import Store
from suggestions.checkup.topics import covered_topics, islands, main_topics

WEEKS = 26
RECENT = timedelta(days=30)


def take_vitals(store: Store) -> dict[str, Any]:
    now, rows, topics = timezone.now(), store.rows, main_topics(store)
    groups = islands(store)
    weeks_ago = Counter((now - row.created_at).days // 7 for row in rows)
    return {
        "memories": len(rows),
        "dormant": sum(row.status == Memory.Status.DORMANT for row in rows),
        "topics": len(topics),
        "coverage": _share(len(covered_topics(store)), len(topics)),
        "depth": _share(sum(len(topic.rows) for topic in store.topics.values()), len(store.topics)),
        "connected": _share(len(groups[0]) if groups else 0, sum(map(len, groups))),
        "in_use": _share(sum(bool(row.last_used_at and now - row.last_used_at < RECENT) for row in rows), len(rows)),
        "kept_by_week": [weeks_ago[week] for week in reversed(range(WEEKS))],
    }


def _share(part: int, whole: int) -> float:
    return round(part / whole, 3) if whole else 0.0
