"""What ends when a context closes, an agent is removed or a task's time runs out."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.audit import audit, audit_each
from accounts.errors import found
from accounts.models import Token, User
from accounts.users import present_users
from memories.models import Context
from sharing.grants import end_grants_where
from sharing.handoffs import end_handoffs
from sharing.locks import seize
from sharing.models import HandOff, Task, Transfer


def close_context(actor: Actor | None, context_id: UUID) -> Context:
    # The lock waits for writes and pins that found the context open.
    context = found(Context.objects.select_for_update().filter(id=context_id).first(), "context")
    if context.closed_at:
        return context
    context.closed_at = timezone.now()
    context.save(update_fields=["closed_at"])
    task = Task.objects.filter(context=context).first()
    if task:
        Task.objects.filter(id=task.id).update(closed_at=min(context.closed_at, task.expires_at))
        seize(User.objects.filter(id=task.agent_id))
    end_handoffs(actor, HandOff.objects.filter(context=context))
    ended = end_grants_where(Q(pin_context=context))
    audit(actor, "context.closed", context.id, grants_ended=len(ended))
    if task:
        remove_agent(actor, task.agent_id)
    return context


def remove_agent(actor: Actor | None, agent_id: UUID) -> None:
    """End an agent and its sub-agents. Their memories stay, as an archive for the responsible person alone."""
    family = present_users().filter(Q(id=agent_id) | Q(lineage__contains=[agent_id]))
    seize(Context.objects.filter(id__in=_open_tasks(family).values("context")))
    # Whoever is making a sub-agent holds its elders, so after this lock the family is complete.
    seize(User.objects.filter(id=agent_id))
    ids = seize(family)
    User.objects.filter(id__in=ids).update(status=User.Status.REMOVED)
    Token.objects.filter(user__in=ids).delete()
    end_handoffs(actor, HandOff.objects.filter(recipient__in=ids))
    end_shares_of(actor, ids)
    end_grants_where(Q(user__in=ids))
    audit_each(actor, "agent.removed", ids)
    for task in _open_tasks(ids):
        close_context(actor, task.context_id)


def _open_tasks(users: Collection[UUID] | QuerySet[User]) -> QuerySet[Task]:
    return Task.objects.filter(Q(agent__in=users) | Q(creator__in=users), closed_at=None)


def end_shares_of(actor: Actor | None, user_ids: Collection[UUID]) -> int:
    Transfer.objects.filter(project__owner__in=user_ids).delete()
    end_handoffs(actor, HandOff.objects.filter(sender__in=user_ids))
    return len(end_grants_where(Q(grantor__in=user_ids)))
