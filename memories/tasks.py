from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.sweeps import in_each_organization, organizations_to_sweep
from accounts.tenancy import tenant
from memories import files, reinforcement
from memories.erasure import erase_sources
from memories.language_model.consulting import consulting_task
from memories.models import Channel, Source, Tier
from memories.queue import nudge, try_to_derive

# How long the sweep trusts its own nudge. Without this, each sweep would queue a backlog again.
NUDGE_LIFETIME = timedelta(seconds=30)
_SOURCES_PER_STEP = 500


@shared_task
@consulting_task
def derive_source(organization_id: int, source_id: str) -> None:
    """One step, then to the back of the queue: a long transcript never holds up a short one."""
    with tenant(organization_id):
        source = _unclaimed().filter(id=source_id).exclude(channel=Channel.IMPORT).first()
        if source and try_to_derive([source]) is not None and source.status == Source.Status.PENDING:
            Source.objects.filter(id=source_id).update(due_at=timezone.now() + NUDGE_LIFETIME)
            nudge(source)


@shared_task
def sweep_sources() -> None:
    """Nudge again what a broker or worker lost, and what is due for a retry."""
    in_each_organization(_nudge_due)


def _nudge_due() -> None:
    now = timezone.now()
    due = list(_unclaimed().filter(due_at__lte=now).only("organization", "channel", "passages"))
    Source.objects.filter(id__in=[source.id for source in due]).update(due_at=now + NUDGE_LIFETIME)
    for source in due:
        nudge(source)


@shared_task
def sweep_files() -> None:
    """Remove the bytes that a crash left behind."""
    owner_ids = files.folders_of_owners()
    for organization_id in organizations_to_sweep():
        with tenant(organization_id):
            files.remove_orphans(owner_ids)
    files.remove_abandoned_uploads()


@shared_task
def apply_uses() -> None:
    in_each_organization(reinforcement.apply_pending_uses)


@shared_task
def let_fade() -> None:
    """Erase working memory that is past its days, and send unused memories to sleep."""
    try:
        in_each_organization(_erase_expired)
    finally:
        in_each_organization(reinforcement.fade_some)


def _erase_expired() -> bool:
    oldest = timezone.now() - timedelta(days=settings.ENGRAM_WORKING_MEMORY_DAYS)
    expired = Source.objects.filter(tier=Tier.WORKING, created_at__lte=oldest)
    step = list(expired.values_list("id", flat=True)[:_SOURCES_PER_STEP])
    erase_sources(None, Source.objects.filter(id__in=step))
    return len(step) == _SOURCES_PER_STEP


def _unclaimed() -> QuerySet[Source]:
    return Source.objects.select_for_update(skip_locked=True, no_key=True).filter(status=Source.Status.PENDING)
