from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import Record
from memories.models import Context, Source


class Turn(Record):
    """One exchange of a chat. A thread is a context, and the user's words are in its working memory alone."""

    class Kind(models.TextChoices):
        ANSWERED = "answered"
        # The language model has still to write the reply.
        AWAITING = "awaiting"
        # "Remember this".
        KEPT = "kept"

    owner = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    context = models.ForeignKey(Context, models.CASCADE, related_name="+")
    # What was observed. The turn goes with it.
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    confidence = models.CharField(max_length=6, default="none")
    # Serials, to be looked up through `readable` each time: what the reply cites, and all that the model was given.
    cites = ArrayField(models.BigIntegerField(), default=list)
    built_on = ArrayField(models.BigIntegerField(), default=list)
    # Only a model's words, and only where they are built on the owner's own memories. Excerpts are never copied.
    answer = models.TextField(default="")
    answered_by = models.CharField(max_length=40, default="")
    pinned = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["owner", "id"], name="turn_by_owner"),
            models.Index(fields=["owner"], name="turn_with_words", condition=~models.Q(answer="")),
        ]
