from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import User
from accounts.sweeps import RECENTLY, in_each_organization, organizations_to_sweep
from accounts.tenancy import tenant
from memories.language_model.consulting import consulting_task
from memories.models import Context, Memory, Source, Tier
from suggestions import conflicts, consolidation
from suggestions.filing import nominate
from suggestions.models import Item, Progress, Recap


@shared_task
def sweep_contexts() -> None:
    """Find the contexts that have closed, or whose working memory has waited long enough."""
    settling = timedelta(minutes=settings.ENGRAM_CONSOLIDATION_MINUTES)
    settled = timezone.now() - settling
    seen = Progress.objects.filter(
        context=OuterRef("context"), owner=OuterRef("owner"), consolidated__gte=OuterRef("serial")
    )
    waiting = Memory.objects.filter(~Exists(seen), tier=Tier.WORKING, created_at__lte=settled, context__isnull=False)
    waiting = waiting.exclude(owner__status=User.Status.REMOVED)
    for organization_id in organizations_to_sweep(settling + RECENTLY):
        with tenant(organization_id):
            due = set(waiting.values_list("context", flat=True).distinct())
            due |= set(Context.objects.filter(closed_at__isnull=False, wrapped_up=False).values_list("id", flat=True))
        for context_id in due:
            go_through_context.apply((organization_id, str(context_id)))  # Logs a failure and goes on.


@shared_task
@consulting_task
def go_through_context(organization_id: int, context_id: str) -> None:
    """Consolidate each user's working memory there. If the context has closed, draft their recaps too."""
    with tenant(organization_id):
        # Waiting for another worker would let each sweep take one more thread. The next sweep finds what is left.
        context = Context.objects.select_for_update(no_key=True, skip_locked=True).filter(id=context_id).first()
        if context is None:
            return
        closing = bool(context.closed_at) and not context.wrapped_up
        speakers = Source.objects.filter(context=context).values("owner")
        for user in User.objects.filter(id__in=speakers).exclude(status=User.Status.REMOVED):
            _go_through(Actor.of(user), context, closing)
        if closing:
            Context.objects.filter(id=context.id).update(wrapped_up=True)


def _go_through(owner: Actor, context: Context, closing: bool) -> None:
    items = consolidation.consolidate(owner, context.place)
    items += consolidation.draft(owner, context.place) if closing else []
    if unsure := [item for item in items if item.status == Item.Status.PENDING]:
        nominate(owner.user_id, Recap.Kind.RECAP, unsure, context.place, title="Worth keeping?", group=str(context.id))


@shared_task
@consulting_task
def judge_pair(organization_id: int, older: int, newer: int, group: str) -> None:
    """Ask the language model about two notes that may conflict. If this is lost, they stand as they do without one."""
    with tenant(organization_id):
        if owner := User.objects.filter(id__in=Memory.objects.filter(serial=newer).values("owner")).first():
            conflicts.judge_unsure(Actor.of(owner), older, newer, group)


@shared_task
def archive_nominations() -> None:
    """Engram's own nominations make way after a while. What a user sent waits until it is decided."""
    in_each_organization(_archive_stale)


def _archive_stale() -> None:
    oldest = timezone.now() - timedelta(days=settings.ENGRAM_NOMINATION_DAYS)
    stale = Recap.objects.filter(sender=None, status=Recap.Status.OPEN, created_at__lte=oldest)
    stale.update(status=Recap.Status.ARCHIVED)
