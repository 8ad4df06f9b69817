from datetime import datetime, timedelta

from django.conf import settings


def activation(learned_at: datetime, now: datetime) -> float:
    """ACT-R's power law for a single use: 1 when learned, then falling with each day."""
    days = max((now - learned_at) / timedelta(days=1), 0)
    return float((1 + days) ** -settings.ENGRAM_ACTIVATION_DECAY)
