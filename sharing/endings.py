"""What ends when a context closes, an agent is removed or a task's time runs out."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.actor import Actor
from accounts.audit import audit, audit_each
from accounts.models import Token, User
from accounts.users import present_users
from memories.models import Context
from sharing.grants import end_grants_where
from sharing.handoffs import end_handoffs
from sharing.models import HandOff, Task


def close_context(actor: Actor | None, context_id: UUID) -> Context:
    # The lock waits for writes and pins that found the context open.
    context = Context.objects.select_for_update().get(id=context_id)
    if context.closed_at:
        return context
    context.closed_at = timezone.now()
    context.save(update_fields=["closed_at"])
    end_handoffs(actor, HandOff.objects.filter(context=context))
    ended = end_grants_where(Q(pin_context=context))
    audit(actor, "context.closed", context.id, grants_ended=len(ended))
    task = Task.objects.filter(context=context).first()
    if task:
        Task.objects.filter(id=task.id).update(closed_at=min(context.closed_at, task.expires_at))
        remove_agent(actor, task.agent_id)
    return context


def remove_agent(actor: Actor | None, agent_id: UUID) -> None:
    """End an agent and its sub-agents. Their memories stay, as an archive for the responsible person alone."""
    family = present_users().filter(Q(id=agent_id) | Q(lineage__contains=[agent_id]))
    ids = list(family.select_for_update().order_by("id").values_list("id", flat=True))
    User.objects.filter(id__in=ids).update(status=User.Status.REMOVED)
    Token.objects.filter(user__in=ids).delete()
    end_handoffs(actor, HandOff.objects.filter(recipient__in=ids))
    end_grants_where(Q(user__in=ids))
    end_shares_of(actor, ids)
    audit_each(actor, "agent.removed", ids)
    for task in Task.objects.filter(Q(agent__in=ids) | Q(creator__in=ids), closed_at=None):
        close_context(actor, task.context_id)


def end_shares_of(actor: Actor | None, user_ids: Collection[UUID]) -> int:
    end_handoffs(actor, HandOff.objects.filter(sender__in=user_ids))
    return len(end_grants_where(Q(grantor__in=user_ids)))
