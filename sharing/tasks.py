from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from accounts.audit import audit_each
from accounts.sweeps import in_each_organization
from sharing.endings import close_context
from sharing.grants import end_grants_where
from sharing.handoffs import end_handoffs
from sharing.models import HandOff, Task


@shared_task
def sweep_expired() -> None:
    """Clean up after what has expired. Access ended on time without this, since every read checks the clock."""
    in_each_organization(_clean_up)


def _clean_up() -> None:
    now = timezone.now()
    for task in Task.objects.filter(closed_at=None, expires_at__lte=now):
        close_context(None, task.context_id)
    end_handoffs(None, HandOff.objects.filter(expires_at__lte=now))
    audit_each(None, "grant.expired", end_grants_where(Q(expires_at__lte=now)))
