from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.tenancy import Record, TenantModel
from memories.models.memories import Memory


class Transition(Record):
    """One change in a memory's status or strength. Its birth needs no row."""

    class Event(models.TextChoices):
        REINFORCED = "reinforced"
        PRAISED = "positive"
        FAULTED = "negative"
        FADED = "faded"
        WOKEN = "woken"
        RETIRED = "retired"
        SUPERSEDED = "superseded"
        RESTORED = "restored"

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="transitions")
    event = models.CharField(max_length=10, choices=Event)
    # These three are as the change left them.
    status = models.CharField(max_length=7, choices=Memory.Status)
    importance = models.FloatField()
    activation = models.FloatField()
    at = models.DateTimeField(default=timezone.now)
    # Earlier than `at` where the owner dated the memory that replaced this one.
    effective_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["organization", "id"],
                name="transition_revisions",
                condition=models.Q(event__in=["retired", "superseded", "restored"]),
            )
        ]


class Strength(TenantModel):
    """The uses of a memory that has had any. Kept apart, so that using a memory does not rewrite its row."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="strength")
    # Pairs of [Unix time, weight].
    traces = ArrayField(ArrayField(models.FloatField(), size=2))
    uses = models.PositiveIntegerField(default=0)
    last_used_at = models.DateTimeField(null=True)
    nudged_at = models.DateTimeField(null=True)
    faulted_at = models.DateTimeField(null=True)
    fades_at = models.DateTimeField()


class Use(TenantModel):
    """One recall or brief of the owner's, waiting for a worker.

    The table is unlogged, so that a recall never waits for the disk. A crash costs a few seconds of uses.
    """

    hits = ArrayField(models.BigIntegerField())
    # The hits that matched well enough to wake, and those that count as real use.
    close = ArrayField(models.BigIntegerField())
    relied_on = ArrayField(models.BigIntegerField())
    at = models.DateTimeField(default=timezone.now)
