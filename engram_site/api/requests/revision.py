from rest_framework import serializers

from engram_site.api.fields import Choice, Time
from engram_site.api.requests.common import Paged, Placed
from engram_site.api.requests.keeping import Note, exposure_field
from memories.models import Memory


class Correction(Note, Placed):
    exposure = exposure_field()
    commitment = Choice(Memory.Commitment.values, required=False)
    occurred_at = Time(required=False, help_text="Since when the new memory holds.")
    keep_grants = serializers.BooleanField(required=False, help_text="Pass grants on the old memory to the new one.")


class Feedback(Placed):
    signal = Choice(["positive", "negative"])


class TimelineFilters(Paged, Placed):
    pass
