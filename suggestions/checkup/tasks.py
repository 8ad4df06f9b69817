from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.jobs import queue
from accounts.models import User
from accounts.sweeps import in_each_organization
from accounts.tenancy import tenant
from memories.models import Memory
from suggestions.models import Checkup


@shared_task
def run_checkup(organization_id: int, checkup_id: str) -> None:
    from suggestions.checkup.running import run  # numpy is slow to import, and the scheduler never needs it

    with tenant(organization_id):
        waiting = Checkup.objects.select_for_update(skip_locked=True, no_key=True).filter(finished_at=None)
        if checkup := waiting.filter(id=checkup_id).first():
            run(checkup)


@shared_task
def schedule_checkups() -> None:
    """Start one for each user whose last is old enough, and nudge again those that were lost."""
    in_each_organization(_schedule)


def _schedule() -> None:
    since = timezone.now() - timedelta(days=settings.ENGRAM_CHECKUP_DAYS)
    has_history = Exists(Memory.objects.filter(owner=OuterRef("pk"), created_at__lte=since))
    checked = Exists(Checkup.objects.filter(owner=OuterRef("pk")).exclude(finished_at__lte=since))
    due = User.objects.filter(has_history, ~checked, status=User.Status.ACTIVE, service=None)
    Checkup.objects.bulk_create([Checkup(owner=user) for user in due], ignore_conflicts=True)
    for organization_id, checkup_id in Checkup.objects.filter(finished_at=None).values_list("organization", "id"):
        queue("suggestions.checkup.tasks.run_checkup", organization_id, str(checkup_id))
