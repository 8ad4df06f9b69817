from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from guardian.models import UserObjectPermissionBase

from accounts.models import User
from accounts.tenancy import Record, TenantModel
from memories.models import Context, Source

MAX_TITLE = 120


class Layer(models.TextChoices):
    """In the order that they are read. A later one wins."""

    ORGANIZATION = "organization"
    WORKSPACE = "workspace"
    FACTORY = "factory"
    REPOSITORY = "repository"
    WORKFLOW = "workflow"
    CREW = "crew"
    WORKER = "worker"


class Purpose(models.TextChoices):
    FACT = "fact"
    PREFERENCE = "preference"
    CONSTRAINT = "constraint"
    LESSON = "lesson"


class Origin(models.TextChoices):
    WRITTEN = "written"
    PROPOSAL = "proposal"
    PACK = "pack"
    LEARNING = "learning"
    RESTORED = "restored"
    # Imported, and not reviewed yet.
    UNKNOWN = "unknown"


def _person() -> "models.ForeignKey[User | None, User | None]":
    """Who did it. The record outlives the account."""
    return models.ForeignKey(User, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+")


class Scope(Record):
    """What a layer of notes belongs to."""

    kind = models.CharField(max_length=12, choices=Layer)
    name = models.CharField(max_length=500)
    # A factory's workspace, the factory of what is in one, or the repository of a default workflow.
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    # The workspace that it is or lies in, whose readers and editors are its own.
    workspace_id = models.UUIDField(null=True)

    # A repository's: provider, host, remote id, owner, name, and how often those have changed.
    identity = models.JSONField(null=True)
    approved = models.BooleanField(default=False)
    # A workflow's. A removed one keeps its place, so that the next does not become the first by accident.
    repositories = ArrayField(models.UUIDField(), default=list)
    # A crew's workers.
    leader = models.UUIDField(null=True)
    members = ArrayField(models.UUIDField(), default=list)
    reviewer = models.UUIDField(null=True)
    # A worker's.
    agent = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    external = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "organization", "kind", "parent", Upper("name"), name="scope_name", nulls_distinct=False
            ),
            models.UniqueConstraint(fields=["parent", "agent"], name="one_worker_for_an_agent"),
        ]

    @property
    def crew(self) -> set[UUID]:
        return {worker for worker in (self.leader, *self.members, self.reviewer) if worker}


class Membership(TenantModel, UserObjectPermissionBase):
    """A guardian object permission on a workspace: `view_scope` makes a reader, and `change_scope` an editor."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    content_object = models.ForeignKey(Scope, models.CASCADE, db_index=False, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_object", "user"], name="one_role_in_a_workspace")]


class Run(TenantModel):
    context = models.OneToOneField(Context, models.CASCADE, primary_key=True, related_name="+")
    # The record stays as it was made. What it names is looked up, and checked, each time it is read.
    workflow_id = models.UUIDField()
    crew_id = models.UUIDField(null=True)
    worker_id = models.UUIDField(null=True)
    workspace_id = models.UUIDField(null=True, db_index=True)


class PackVersion(Record):
    """Published wording. The database refuses to update it."""

    name = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    description = models.CharField(max_length=500, default="")
    notes = models.JSONField()
    publisher = _person()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("organization", Upper("name"), "number", name="pack_version")]


class Installation(Record):
    workspace = models.ForeignKey(Scope, models.CASCADE, db_index=False, related_name="+")
    pack = models.ForeignKey(PackVersion, models.CASCADE, related_name="installations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "pack"], name="installed_once")]


class Note(Record):
    """Its words are in its revisions, which only `notes.reading` reads."""

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="notes")
    order = models.PositiveIntegerField()
    revision = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=False)
    pack = models.ForeignKey(PackVersion, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["organization"], name="note_in_use", condition=models.Q(archived=False))]


class Revision(Record):
    """Approved wording. The database refuses to update it."""

    note = models.ForeignKey(Note, models.CASCADE, db_index=False, related_name="revisions")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=MAX_TITLE)
    body = models.TextField()
    purpose = models.CharField(max_length=10, choices=Purpose)
    origin = models.CharField(max_length=8, choices=Origin)
    approver = _person()
    # Each a `notes.evidence.Evidence`. They are no foreign keys, since a loss must leave its trace.
    evidence = models.JSONField(default=list)
    # The identity that its repository had.
    pin = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "number"], name="revision_number")]


class FactoryVersion(Record):
    """It names revisions and copies no words, so what is deleted or withheld later is missing from it too."""

    factory = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    revisions = ArrayField(models.UUIDField())
    omitted = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)


class Proposal(Record):
    """Wording that waits for a person. Once it is decided, its words are kept only in the note that it became."""

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"

    scope = models.ForeignKey(Scope, models.CASCADE, related_name="+")
    proposer = models.ForeignKey(User, models.CASCADE, related_name="+")
    token_label = models.CharField(max_length=100, default="")
    # Its originating run. A plain id, so that the run's deletion shows.
    run_id = models.UUIDField(null=True)
    title = models.CharField(max_length=MAX_TITLE)
    body = models.TextField()
    purpose = models.CharField(max_length=10, choices=Purpose)
    excerpt_count = models.PositiveSmallIntegerField(default=0)
    # The note that it would revise, and that note's revision at the time; once approved, the note that it became.
    note = models.ForeignKey(Note, models.SET_NULL, null=True, related_name="+")
    base_revision = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    decider = _person()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["organization", "status"], name="proposal_by_status")]


class Quotation(TenantModel):
    """An excerpt that a proposer chose to disclose."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="quotations")
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=100)
    text = models.TextField()


class Learning(Record):
    """Draft instructions for a worker. A change of its words clears its review and its evaluation."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="learning")
    title = models.CharField(max_length=MAX_TITLE)
    instructions = models.TextField()
    draft = models.PositiveIntegerField(default=1)
    reviewer = _person()
    evaluator = _person()
    passed = models.BooleanField(null=True)
    evaluation = models.TextField(default="")
    # The note that it was released as.
    note = models.ForeignKey(Note, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
