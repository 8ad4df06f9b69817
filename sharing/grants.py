"""Making, finding and ending grants."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.auth.models import Permission
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from accounts.actor import Actor, Place
from accounts.errors import Conflict, Invalid, NotFound
from accounts.models import User
from memories.models import Context, Memory, Project
from sharing import keys
from sharing.locks import hold_places, hold_users
from sharing.models import GRANT_MODELS, AnyGrant, ContextGrant, MemoryGrant, ProjectGrant, Task
from sharing.places import in_binding

Target = Memory | Context | Project


@dataclass(frozen=True)
class Terms:
    # With its project, if it is a context in one.
    pin: Place = field(default_factory=Place)
    expires_at: datetime | None = None
    may_delegate: bool = False
    reason: str = ""


def model_for(target: Target) -> type[AnyGrant]:
    return MemoryGrant if isinstance(target, Memory) else ContextGrant if isinstance(target, Context) else ProjectGrant


def permission_for(target: Target) -> Permission:
    return Permission.objects.get(content_type__app_label="memories", codename=f"view_{model_for(target).grain}")


def give(grantor: Actor, grantee: User, target: Target, terms: Terms, *, parent_id: UUID | None = None) -> AnyGrant:
    """Grant `target`. Granting it again with the same pin changes the terms of the grant that stands."""
    check_terms(grantor, grantee, terms)
    model = model_for(target)
    if not isinstance(target, Memory) and target.id not in hold_places([target.place]):
        raise NotFound(model.grain)
    hold_users([grantor.user_id, grantee.id])
    identity: dict[str, Any] = {
        "content_object": target,
        "user": grantee,
        "permission": permission_for(target),
        "grantor_id": grantor.user_id,
        "parent_id": parent_id,
        "pin_project_id": None if terms.pin.context else terms.pin.project,
        "pin_context_id": terms.pin.context,
    }
    # An expired grant is over: a new one must not bring its loans back.
    end_grants(model.objects.filter(expires_at__lte=timezone.now(), **identity))
    grant, _ = model.objects.update_or_create(
        **identity,
        defaults={
            "owner_id": target.owner_id if isinstance(target, Memory) else grantor.user_id,
            "expires_at": terms.expires_at,
            "may_delegate": terms.may_delegate,
            "reason": terms.reason,
        },
    )
    if not terms.may_delegate:
        MemoryGrant.objects.filter(parent_id=grant.id).delete()
    return grant  # type: ignore[no-any-return]


def check_terms(grantor: Actor, grantee: User, terms: Terms) -> None:
    if grantee.id == grantor.user_id:
        raise Invalid("You can already read your own memories.", field="to")
    if terms.pin and not grantee.is_agent:
        raise Invalid("Only a grant to an agent can be pinned.", code="pinned_person", field="to")
    if terms.may_delegate and not grantee.is_agent:
        raise Invalid("Only an agent can delegate, to its own sub-agents.", field="may_delegate")
    if terms.expires_at and terms.expires_at <= timezone.now():
        raise Invalid("This time has already passed.", field="expires_at")


def no_later_than_its_task(context_id: UUID | None, expires_at: datetime | None) -> datetime | None:
    """What is tied to a task's context ends on time, without waiting for the sweep to close it."""
    task = Task.objects.filter(context=context_id).only("expires_at").first() if context_id else None
    if task and task.expires_at <= timezone.now():
        raise Conflict("This context's task has run out of time.", code="context_closed")
    return min(task.expires_at, expires_at or task.expires_at) if task else expires_at


def end_grants(grants: QuerySet[AnyGrant]) -> list[UUID]:
    """Delete these grants and the loans that hang on them."""
    ids = list(grants.values_list("id", flat=True))
    if ids:
        grants.model.objects.filter(id__in=ids).delete()
        MemoryGrant.objects.filter(parent_id__in=ids).delete()
    return ids


def end_grants_where(condition: Q) -> list[UUID]:
    return [ended for model in GRANT_MODELS for ended in end_grants(model.objects.filter(condition))]


def unexpired(model: type[AnyGrant]) -> QuerySet[AnyGrant]:
    return model.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))


def made_by(actor: Actor, model: type[AnyGrant]) -> QuerySet[AnyGrant]:
    """What the actor may see and revoke: its own grants and others' loans of its memories, within its binding."""
    grants = unexpired(model).filter(Q(grantor_id=actor.user_id) | Q(owner_id=actor.user_id))
    if model is MemoryGrant:
        lent_inside = in_binding(actor, project="pin_context__project_id", context="pin_context_id")
        inside = on_memory_in_binding(actor) | (lent_inside & Q(parent_id__isnull=False))
        return grants.filter(inside if actor.binding else Q(), handoff=None)
    if model is ContextGrant:
        return grants.filter(in_binding(actor, project="content_object__project_id", context="content_object_id"))
    return grants.none() if actor.binding.context else grants.filter(in_binding(actor, project="content_object_id"))


def on_memory_in_binding(actor: Actor) -> Q:
    """The memory grants whose memory a bound token could have shared."""
    inside = in_binding(actor, project="content_object__project_id", context="content_object__context_id")
    return inside | Q(content_object__project=None, owner_id=actor.user_id) if actor.include_home else inside


def reached_by(grantor_id: UUID, target: Target) -> RawSQL:
    """As a filter on memories: whether a grant on `target` would reach each."""
    reach = keys.reaches(model_for(target).grain, m=Memory._meta.db_table, owner="%s", object="%s")
    return RawSQL(reach, [grantor_id, target.pk], output_field=BooleanField())
