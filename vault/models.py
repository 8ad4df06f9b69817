import time
from datetime import datetime, timedelta
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import Record, TenantModel
from vault.policies import Policy

RETRY_AFTER = timedelta(minutes=5)


class Holdings(models.QuerySet["Holding"]):
    def active(self) -> "Holdings":
        return self.filter(status=Holding.Status.ACTIVE, expires_at__gt=timezone.now())

    def present(self) -> "Holdings":
        """Those whose bytes are kept, in the active index or not."""
        return self.exclude(status=Holding.Status.PURGED)

    def locked(self, *, skip_locked: bool = False) -> "Holdings":
        """Whoever writes or removes an object's files holds its row first."""
        return self.select_for_update(no_key=True, of=["self"], skip_locked=skip_locked)


class Holding(Record):
    """One user's copy of one CID. Equal bytes of two users are kept apart, so neither can learn of the other's."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        LAPSED = "lapsed"
        PRUNED = "pruned"
        # The row stays only until every store has removed the bytes.
        PURGED = "purged"

    owner = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    # Its name in the stores: see `vault.layout`.
    slot = models.CharField(max_length=64, unique=True)
    cid = models.CharField(max_length=64, default="")
    size = models.PositiveBigIntegerField(default=0)
    name = models.CharField(max_length=255, default="")
    # The ids of the memories and artifacts that it is a copy of. It outlives them.
    origins = ArrayField(models.UUIDField(), default=list)
    status = models.CharField(max_length=6, choices=Status, default=Status.PURGED)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=timezone.now)

    # The policy of the latest store.
    priority = models.CharField(max_length=9, default="")
    replication = models.PositiveSmallIntegerField(default=0)
    ttl_days = models.PositiveIntegerField(default=0)
    encrypt = models.BooleanField(default=False)
    # Once a policy has asked for encryption, no later one takes it off.
    encrypted = models.BooleanField(default=False)

    # Of two index entries for one slot, the one with the higher revision holds.
    revision = models.BigIntegerField(default=0)
    # Whether every store has heard of this revision.
    flushed = models.BooleanField(default=False)

    # How many stores had the right bytes at `checked_at`.
    replicas = models.PositiveSmallIntegerField(default=0)
    checked_at = models.DateTimeField(default=timezone.now)
    check_at = models.DateTimeField(default=timezone.now)
    warn_at = models.DateTimeField(null=True)
    # When the beat task next has something to do here.
    due_at = models.DateTimeField(null=True, db_index=True)

    objects = Holdings.as_manager()

    class Meta:
        indexes = [models.Index(fields=["owner", "cid"], name="holding_by_cid")]

    def save(self, **options: Any) -> None:
        times: list[datetime | None] = [None if self.flushed else timezone.now() + RETRY_AFTER]
        if self.status == self.Status.ACTIVE:
            times += [self.check_at, self.warn_at, self.expires_at]
        self.due_at = min(filter(None, times), default=None)
        super().save(**options)

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE and self.expires_at > timezone.now()

    @property
    def standing(self) -> "Holding.Status":
        """A lease lapses at its time, whether or not the beat task has been by."""
        has_lapsed = self.status == self.Status.ACTIVE and not self.is_active
        return self.Status.LAPSED if has_lapsed else self.Status(self.status)

    @property
    def policy(self) -> Policy:
        return Policy(self.replication, self.ttl_days, self.encrypt, self.priority)

    def revise(self) -> None:
        # From the clock, so that it also passes the entries of an earlier row that was purged or lost.
        self.revision, self.flushed = max(self.revision + 1, time.time_ns() // 1000), False


class Capability(Record):
    """A token that was issued. Redeeming needs this row, so revoking is deleting it."""

    holding = models.ForeignKey(Holding, models.CASCADE, related_name="capabilities")
    recipient = models.CharField(max_length=56)
    # Set where the issuer named a colleague, and not a did:key.
    recipient_user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)
    redeemed = models.PositiveIntegerField(default=0)


class SpentProof(TenantModel):
    """A proof of the recipient's key is good for one redemption."""

    capability = models.ForeignKey(Capability, models.CASCADE, db_index=False, related_name="spent_proofs")
    nonce = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["capability", "nonce"], name="proof_once")]
