from django.db import models
from pgvector.django import HalfVectorField

from accounts.tenancy import TenantModel


class IndexVersion(models.Model):
    """One build of the whole installation's index, by one embedding model. It holds nothing of any tenant."""

    class State(models.TextChoices):
        ACTIVE = "active"
        BUILDING = "building"
        DISCARDED = "discarded"

    id = models.AutoField(primary_key=True)
    model = models.TextField()
    state = models.CharField(max_length=9, choices=State)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=~models.Q(state="discarded"), name="one_version_a_state"
            )
        ]


class Entry(TenantModel):
    """All that the ranker knows of one memory. `memories.index.digest` says what the bytes mean."""

    pk = models.CompositePrimaryKey("memory", "version")
    memory = models.ForeignKey("memories.Memory", models.DO_NOTHING, db_index=False, related_name="+")
    version = models.IntegerField()
    owner = models.UUIDField()
    # Whether the vector is in the HNSW graph. The others are scanned.
    folded = models.BooleanField()
    head = models.BinaryField()
    terms = models.BinaryField()
    embedding = HalfVectorField()
    word_bits = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(
                fields=["organization", "version", "owner"], condition=models.Q(folded=False), name="entry_unfolded"
            )
        ]


class Posting(TenantModel):
    """A memory holds a term. A btree, because row-level security keeps the planner from using GIN."""

    # The organization is there so that the policy can be checked from the index alone.
    pk = models.CompositePrimaryKey("key", "lot", "serial", "organization")
    key = models.BigIntegerField()
    serial = models.BigIntegerField()
    # A hash of the memory. In this order, a term's first few postings are a fair sample of all of them.
    lot = models.IntegerField()
