from collections.abc import Sequence

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.actor import Place
from accounts.models import User
from accounts.tenancy import Record, TenantModel
from memories.models import Context, Memory, Project


class Recap(Record):
    """One entry of an inbox: items that came together, for one user to decide."""

    class Kind(models.TextChoices):
        RECAP = "recap"
        CONFLICT = "conflict"
        PROMOTION = "promotion"
        HEALTH = "health"

    class Status(models.TextChoices):
        OPEN = "open"
        DECIDED = "decided"
        ARCHIVED = "archived"

    recipient = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    # No sender means Engram itself.
    sender = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    token_label = models.CharField(max_length=100, default="")
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.RECAP)
    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    # Never memory text, which erasure would have to find here.
    title = models.CharField(max_length=200, default="")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    context = models.ForeignKey(Context, models.SET_NULL, null=True, related_name="+")
    # Nominations with the same key join that day's open entry, as an import's conflicts do.
    group = models.CharField(max_length=80, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["recipient", "status", "id"], name="inbox")]

    @property
    def place(self) -> Place:
        return Place(self.project_id, self.context_id)


class Item(Record):
    """One decision. A candidate lives only here, outside every index, until it is accepted."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        # A memory that it is about was retired meanwhile.
        MOOT = "moot"

    recap = models.ForeignKey(Recap, models.CASCADE, related_name="items")
    # A key of `suggestions.decisions.FIXES`, or "keep" for a candidate.
    action = models.CharField(max_length=20, default="keep")
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)

    # A candidate's words. They are emptied on the decision: from then on there is a memory, or nothing.
    text = models.TextField(default="")
    evidence = models.TextField(default="")
    options = models.JSONField(default=dict)
    section = models.CharField(max_length=40, default="")
    likely_secret = models.BooleanField(default=False)

    # Serials of the recipient's memories that it is about, and of those that accepting it made. It is erased with any.
    about = ArrayField(models.BigIntegerField(), default=list)
    made = ArrayField(models.BigIntegerField(), default=list)
    decided_at = models.DateTimeField(null=True)

    # Not stored: the memories that it has just become.
    kept: Sequence[Memory] = ()

    def became(self, memories: Sequence[Memory]) -> "Item":
        self.status, self.kept, self.made = Item.Status.ACCEPTED, memories, [memory.serial for memory in memories]
        return self


class Mute(TenantModel):
    recipient = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipient", "sender"], name="mute_once")]


class Progress(TenantModel):
    """The last of an owner's memories in a context that consolidation, and that reflection, has been through."""

    context = models.ForeignKey(Context, models.CASCADE, db_index=False, related_name="+")
    owner = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    consolidated = models.BigIntegerField(default=0)
    reflected = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "owner"], name="progress_once")]


class Checkup(Record):
    """One look through an owner's memories. Until it is finished, the row is also its entry in the work queue."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    nominated = models.PositiveIntegerField(default=0)
    # Counts and shares. Never a name.
    vitals = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner"], condition=models.Q(finished_at=None), name="one_checkup_waiting")
        ]
