from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone

from accounts.actor import Place
from accounts.models import User
from accounts.tenancy import Record, TenantModel


class Exposure(models.TextChoices):
    """The first key, from narrowest to widest."""

    PRIVATE = "private"
    CONTEXT = "context"
    PROJECT = "project"


class Project(Record):
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    remote = models.CharField(max_length=500, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(Upper("name"), "owner", name="project_name")]

    @property
    def place(self) -> Place:
        return Place(self.id)


class Folder(TenantModel):
    """One user's address for a project. Colleagues keep the same project in different folders."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="folders")
    path = models.CharField(max_length=600)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "path"], name="folder_path")]


class WideDefault(TenantModel):
    """This user's writes in this project default to exposure `project`, even inside a context."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="wide_defaults")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_wide_default")]


class Context(Record):
    owner = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="contexts")
    name = models.CharField(max_length=200)
    closed_at = models.DateTimeField(null=True)
    # Closed, and its recap drafted.
    wrapped_up = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "name", "project"], name="context_name", nulls_distinct=False)
        ]
        indexes = [
            models.Index(
                fields=["closed_at"],
                name="context_to_wrap_up",
                condition=models.Q(closed_at__isnull=False, wrapped_up=False),
            )
        ]

    @property
    def place(self) -> Place:
        return Place(self.project_id, self.id)


class Placed(models.Model):
    """Something that one user keeps in one place."""

    owner = models.ForeignKey(User, models.PROTECT, db_index=False, related_name="+")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+")
    context = models.ForeignKey(Context, models.PROTECT, null=True, related_name="+")
    exposure = models.CharField(max_length=7, choices=Exposure)

    class Meta:
        abstract = True

    @property
    def place(self) -> Place:
        return Place(self.project_id, self.context_id)
