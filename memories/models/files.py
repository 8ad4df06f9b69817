from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from accounts.models import User
from accounts.tenancy import Record
from memories.models.sources import Source


class StoredFile(Record):
    """Exact bytes in Django's storage. Equal files are kept apart, so nothing shows what another user holds."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="files")
    cid = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()

    @property
    def path(self) -> str:
        return f"{self.owner_id}/{self.id}"


@receiver(post_delete, sender=StoredFile)
def _remove_bytes(instance: StoredFile, **signal: Any) -> None:
    # A rollback must find the bytes still there. If this never runs, the sweep removes them.
    transaction.on_commit(partial(default_storage.delete, instance.path), robust=True)
