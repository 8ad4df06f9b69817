from collections.abc import Iterable
from dataclasses import replace

from django.db import models

from accounts.actor import Actor
from accounts.models import User
from accounts.sql import insert
from accounts.tenancy import TenantModel
from memories.models import Context, Source, StoredFile
from porting.archive.models import Arrival as Arrival
from porting.records import Remark
from porting.report import add_remark


class Import(TenantModel):
    """One upload. Its source is its entry in the work queue, and is pending until all of it can be recalled."""

    class Stage(models.TextChoices):
        READING = "reading"
        KEEPING = "keeping"
        RESTORING = "restoring"
        DONE = "done"
        UNDOING = "undoing"

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="import_run")
    stage = models.CharField(max_length=9, choices=Stage)
    # The upload, then the records that were read from it, and in the end nothing.
    file = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")
    size = models.PositiveBigIntegerField()
    formats = models.JSONField(default=list)
    dry_run = models.BooleanField(default=False)
    instructs = models.BooleanField(default=False)
    date_order = models.CharField(max_length=3, default="")

    # Where the next step starts. It commits with the work of the step before.
    cursor = models.JSONField(default=dict)
    # The last sign of life of the worker that is reading the upload.
    pulse = models.DateTimeField(null=True)
    counts = models.JSONField(default=dict)
    remarks = models.JSONField(default=list)
    # Why the upload could not be read to its end.
    damage = models.TextField(default="")

    @property
    def actor(self) -> Actor:
        return replace(Actor.of(self.source.owner), token_label=self.source.token_label)

    def count(self, **more: int) -> None:
        self.counts |= {name: self.counts.get(name, 0) + number for name, number in more.items() if number}

    def remark(self, remark: Remark) -> None:
        add_remark(self.remarks, remark)

    def adopt(self, sources: Iterable[Source]) -> None:
        """Undoing the import erases these saved sources."""
        insert([Part(run_id=self.pk, source_id=source.id) for source in sources])


class Part(TenantModel):
    """A note or transcript that an import brought."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="import_part")
    run = models.ForeignKey(Import, models.CASCADE, related_name="parts")


class Seen(TenantModel):
    """A note or message that an import brought, by its keyed hash."""

    run = models.ForeignKey(Import, models.CASCADE, related_name="+")
    key = models.BigIntegerField(db_index=True)


class Thread(TenantModel):
    """The context that was made for an imported conversation. A later export continues it."""

    context = models.OneToOneField(Context, models.CASCADE, primary_key=True, related_name="import_thread")
    key = models.BigIntegerField(db_index=True)


class Tombstone(TenantModel):
    """The keyed hash of a deleted memory's words, so that no import brings them back."""

    owner = models.ForeignKey(User, models.CASCADE, db_constraint=False, related_name="+")
    key = models.BigIntegerField(db_index=True)
