from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.utils import timezone

from accounts.tenancy import TenantModel
from memories.models.files import StoredFile
from memories.models.sources import Source

MAX_TITLE = 200


class Artifact(TenantModel):
    """An article or document. It shares its id with its source, whose status is that of the newest version."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="artifact")
    title = models.CharField(max_length=MAX_TITLE)
    # Otherwise the document's own title, or its file's name, is used.
    has_given_title = models.BooleanField(default=False)
    # Where its owner keeps the file. Another upload from there to the same place is a new version.
    path = models.TextField(default="")
    version = models.PositiveIntegerField(default=0)
    # The page that reading goes on from. None once the newest version has been read.
    next_page = models.PositiveIntegerField(null=True)
    # The source's passages from this one on came with the newest version.
    first_passage = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [HashIndex(fields=["path"], name="artifact_path", condition=~models.Q(path=""))]


class ArtifactVersion(TenantModel):
    artifact = models.ForeignKey(Artifact, models.CASCADE, db_index=False, related_name="versions")
    number = models.PositiveIntegerField()
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")
    filename = models.CharField(max_length=255)
    format = models.CharField(max_length=8)
    pages = models.PositiveIntegerField(default=0)
    pages_without_text = models.PositiveIntegerField(default=0)
    # The words of a PDF or docx file.
    text = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["artifact", "number"], name="artifact_version")]


class Excerpt(TenantModel):
    """A piece of some version. Once it is mined only its fingerprints stay, by which later versions know it."""

    artifact = models.ForeignKey(Artifact, models.CASCADE, db_index=False, related_name="excerpts")
    # Its number among the source's passages. None until the whole version has been read.
    number = models.PositiveIntegerField(null=True)
    # A `Piece`, until it is mined.
    piece = models.JSONField(null=True)
    fingerprint = models.BigIntegerField()
    sentences = ArrayField(models.BigIntegerField())
    # How many memories it gave. If fewer are left, the owner erased some.
    mined = models.PositiveIntegerField(default=0)
    # The serials of the memories that were retired because a version left it out.
    retired = ArrayField(models.BigIntegerField(), default=list)
    # Set where it repeats words that the owner gave a narrower exposure than the source's.
    exposure = models.CharField(max_length=7, default="")

    class Meta:
        indexes = [models.Index(fields=["artifact", "number"], name="excerpt_order")]
