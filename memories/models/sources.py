from django.db import models
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import Record, TenantModel
from memories.models.places import Context, Placed


class Channel(models.TextChoices):
    REMEMBER = "remember"
    CONVERSATION = "conversation"
    OBSERVE = "observe"
    REFLECT = "reflect"
    SUGGEST = "suggest"
    ARTIFACT = "artifact"
    IMPORT = "import"
    HANDOFF = "handoff"
    TRANSFER = "transfer"


# What comes this way is a note that its owner stands behind. The rest is information.
NOTE_CHANNELS = (Channel.REMEMBER, Channel.OBSERVE, Channel.REFLECT, Channel.SUGGEST)


class Tier(models.TextChoices):
    LASTING = "lasting"
    # Observed in passing. Only its owner reads it, only in its context, and only for some days.
    WORKING = "working"
    # A hand-off's copy. Only its recipient reads it.
    SNAPSHOT = "snapshot"


class Source(Record, Placed):
    """What a caller handed over, verbatim. A pending source is also its own entry in the work queue."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    channel = models.CharField(max_length=12, choices=Channel)
    tier = models.CharField(max_length=8, choices=Tier, default=Tier.LASTING)
    token_label = models.CharField(max_length=100, default="")
    text = models.TextField(default="")
    intent = models.TextField(default="")
    # What the caller said about the memories to come: their type, tags, time and so on.
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=7, choices=Status, default=Status.PENDING)
    passages = models.PositiveIntegerField(default=1)
    passages_derived = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(default="")

    class Meta:
        indexes = [
            models.Index(fields=["owner", "id"], name="source_by_owner"),
            models.Index(fields=["organization", "due_at"], name="source_due", condition=models.Q(status="pending")),
            models.Index(
                fields=["owner", "id"], name="source_unfinished", condition=models.Q(status__in=["pending", "failed"])
            ),
            models.Index(fields=["created_at"], name="source_working", condition=models.Q(tier="working")),
        ]

    @property
    def is_note(self) -> bool:
        return self.channel in NOTE_CHANNELS and self.tier == Tier.LASTING


class Message(TenantModel):
    """One verbatim message of a transcript."""

    source = models.ForeignKey(Source, models.CASCADE, db_index=False, related_name="messages")
    owner = models.ForeignKey(User, models.PROTECT, db_index=False, db_constraint=False, related_name="+")
    context = models.ForeignKey(Context, models.SET_NULL, null=True, db_index=False, related_name="+")
    position = models.PositiveIntegerField()
    fingerprint = models.BigIntegerField()
    ref = models.CharField(max_length=200, default="")
    speaker = models.CharField(max_length=200)
    by_assistant = models.BooleanField(default=False)
    text = models.TextField()
    # ISO 8601 text keeps the sender's offset, which decides what "yesterday" means.
    at = models.CharField(max_length=40, default="")

    class Meta:
        indexes = [
            models.Index(fields=["context", "owner", "position"], name="message_order"),
            models.Index(fields=["source", "position"], name="message_in_source"),
            models.Index(fields=["fingerprint"], name="message_repeat"),
        ]
