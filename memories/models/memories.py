from collections.abc import Sequence

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.ids import new_id
from accounts.tenancy import TenantModel
from memories.models.places import Placed
from memories.models.sources import Channel, Source, Tier


class Memory(TenantModel, Placed):
    class Status(models.TextChoices):
        ACTIVE = "active"
        DORMANT = "dormant"
        RETIRED = "retired"

    class Type(models.TextChoices):
        BEHAVIORAL = "behavioral"
        TERMINOLOGICAL = "terminological"
        PROCEDURAL = "procedural"
        ARCHITECTURAL = "architectural"
        EPISODIC = "episodic"

    class Polarity(models.TextChoices):
        DIRECTIVE = "directive"
        CONSTRAINT = "constraint"
        NONE = "none"

    class Commitment(models.TextChoices):
        EXPLORING = "exploring"
        LEANING = "leaning"
        DECIDED = "decided"
        LOCKED = "locked"

    # Foreign keys and indexes use the short serial. It would reveal how much others write, so callers get `id`.
    serial = models.BigAutoField(primary_key=True)
    id = models.UUIDField(unique=True, default=new_id, editable=False)
    tier = models.CharField(max_length=8, choices=Tier, default=Tier.LASTING)
    status = models.CharField(max_length=7, choices=Status, default=Status.ACTIVE)
    # The lasting memory that a snapshot was taken of, or that a working memory became. The two are erased together.
    copy_of = models.ForeignKey("self", models.DO_NOTHING, null=True, db_index=False, related_name="+")
    # Serials, which may point at what has since been retired or erased. Look them up through `readable`.
    superseded_by = models.BigIntegerField(null=True)
    promoted_to = models.BigIntegerField(null=True)
    disputed_by = ArrayField(models.BigIntegerField(), default=list)

    channel = models.CharField(max_length=12, choices=Channel)
    # Whether a brief may give it as an instruction. Documents, transcripts and imports only inform.
    instructs = models.BooleanField(default=False)
    by_assistant = models.BooleanField(default=False)
    # Set for notes, whose repeats are merged.
    fingerprint = models.BigIntegerField(null=True)
    speaker = models.CharField(max_length=200, default="")
    # The message's place among its owner's in the context. The parts of a long message share it.
    position = models.PositiveIntegerField(null=True)
    stated_at = models.DateTimeField()
    occurred_at = models.DateTimeField()
    created_at = models.DateTimeField(default=timezone.now)

    type = models.CharField(max_length=14, choices=Type)
    polarity = models.CharField(max_length=10, choices=Polarity)
    commitment = models.CharField(max_length=9, choices=Commitment, default=Commitment.LEANING)
    importance = models.FloatField()

    text = models.TextField()
    entities = ArrayField(models.TextField(), default=list)
    # The [start, end) of each date that the text mentions.
    periods = ArrayField(ArrayField(models.DateTimeField(), size=2), default=list)
    tags = ArrayField(models.TextField(), default=list)
    metadata = models.JSONField(default=dict)

    # Not stored: the serials of the memories that this one was found to go against as it was derived.
    contradicts: Sequence[int] = ()

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(
                fields=["owner", "serial"],
                include=[
                    "organization",
                    "project",
                    "context",
                    "exposure",
                    "tier",
                    "status",
                    "id",
                    "type",
                    "occurred_at",
                ],
                name="memory_by_owner",
            ),
            models.Index(fields=["owner", "id"], name="memory_newest"),
            models.Index(fields=["owner", "occurred_at"], name="memory_by_time"),
            models.Index(
                fields=["context", "owner", "position"],
                name="memory_neighbours",
                condition=models.Q(position__isnull=False),
            ),
            models.Index(
                fields=["fingerprint", "owner"], name="memory_repeat", condition=models.Q(fingerprint__isnull=False)
            ),
            models.Index(
                fields=["superseded_by"], name="memory_superseded", condition=models.Q(superseded_by__isnull=False)
            ),
            models.Index(
                fields=["owner", "serial"], name="memory_notes", condition=models.Q(position=None, tier="lasting")
            ),
            models.Index(
                fields=["owner", "type", "-importance", "-serial"],
                include=["organization", "project", "context", "exposure", "tier", "commitment", "created_at"],
                name="memory_instructions",
                condition=models.Q(instructs=True, status="active"),
            ),
            models.Index(fields=["owner"], name="memory_locked", condition=models.Q(commitment="locked")),
            models.Index(fields=["context", "owner"], name="memory_working", condition=models.Q(tier="working")),
            models.Index(fields=["copy_of"], name="memory_copies", condition=models.Q(copy_of__isnull=False)),
        ]


class Provenance(TenantModel):
    """Where in which source a memory was found. A repeated note has several."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="provenance")
    source = models.ForeignKey(Source, models.CASCADE, related_name="provenance")
    # The caller's own id for the message.
    ref = models.CharField(max_length=200, default="")
    passage = models.PositiveIntegerField(default=0)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    deriver = models.CharField(max_length=40)
    # In a document: its title, the page or heading, and the words quoted.
    citation = models.JSONField(null=True)
