from django.db import models

from accounts.models import User
from accounts.tenancy import TenantModel


class Arrival(TenantModel):
    """Something that an archive brought: its id there, and its id here.

    It outlives what it names. That is how a second import adds nothing, and how what was deleted stays deleted.
    """

    owner = models.ForeignKey(User, models.CASCADE, db_index=False, db_constraint=False, related_name="+")
    part = models.CharField(max_length=12)
    origin = models.UUIDField()
    local = models.UUIDField(db_index=True)
    # None where the import took something that was already here, which undoing it leaves alone.
    run = models.ForeignKey("porting.Import", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["origin", "owner", "part"], name="arrives_once")]
