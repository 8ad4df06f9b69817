from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from guardian.models import UserObjectPermissionBase

from accounts.actor import Place
from accounts.models import User
from accounts.tenancy import Record
from memories.models import Context, Memory, Project


class Grant(Record, UserObjectPermissionBase):
    """The second key: a guardian object permission that also says who gave it, where it holds and until when."""

    grain: ClassVar[str]

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    # Whose memories it reaches. Only in a loan is that someone other than the grantor.
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    grantor = models.ForeignKey(User, models.CASCADE, related_name="+")
    # The grant that a loan hangs on. It may be of any grain, and a loan whose parent is gone reaches nothing.
    parent_id = models.UUIDField(null=True, db_index=True)
    pin_project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    pin_context = models.ForeignKey(Context, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField(null=True)
    may_delegate = models.BooleanField(default=False)
    reason = models.CharField(max_length=200, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["content_object", "user", "permission", "grantor", "pin_project", "pin_context", "parent_id"],
                name="%(class)s_once",
                nulls_distinct=False,
            )
        ]

    @property
    def pin(self) -> Place:
        return Place(self.pin_project_id, self.pin_context_id)


class MemoryGrant(Grant):
    grain = "memory"

    content_object = models.ForeignKey(Memory, models.CASCADE, db_index=False, related_name="grants")
    handoff = models.ForeignKey("HandOff", models.CASCADE, null=True, related_name="grants")


class ContextGrant(Grant):
    grain = "context"

    content_object = models.ForeignKey(Context, models.CASCADE, db_index=False, related_name="grants")


class ProjectGrant(Grant):
    grain = "project"

    content_object = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="grants")


AnyGrant = MemoryGrant | ContextGrant | ProjectGrant
GRANT_MODELS: tuple[type[AnyGrant], ...] = (MemoryGrant, ContextGrant, ProjectGrant)


class HandOff(Record):
    """A set of snapshots, each lent by a memory grant that expires with it."""

    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(User, models.CASCADE, related_name="+")
    context = models.ForeignKey(Context, models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField(db_index=True)
    created_at = models.DateTimeField(default=timezone.now)


class Task(Record):
    """A context, a sub-agent bound to it, and what the sub-agent gave back."""

    name = models.CharField(max_length=100)
    creator = models.ForeignKey(User, models.CASCADE, related_name="+")
    agent = models.OneToOneField(User, models.CASCADE, related_name="+")
    context = models.OneToOneField(Context, models.CASCADE, related_name="+")
    result = models.TextField(null=True)  # noqa: DJ001 - no result yet differs from an empty one
    # The inbox entry that holds what the sub-agent suggested. The inbox is a later layer.
    recap_id = models.UUIDField(null=True)
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["expires_at"], name="task_open", condition=models.Q(closed_at=None))]


class Transfer(Record):
    """A project offered to a successor who has not answered yet."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    successor = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Read(Record):
    """One reply that showed an owner's memories to someone else."""

    owner = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    reader = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    memories = ArrayField(models.UUIDField())
    via = models.CharField(max_length=20)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["owner", "id"], name="read_by_owner")]
