from rest_framework import serializers

from engram_site.api.fields import Choice, Text, Time
from engram_site.api.requests.common import MAX_LIMIT, Placed
from engram_site.api.requests.keeping import tags_field
from memories.models import Memory

MAX_QUERY = 10_000


def budget_field() -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=1, max_value=1_000_000)


class Query(Placed):
    query = Text(MAX_QUERY)
    limit = serializers.IntegerField(required=False, min_value=1, max_value=MAX_LIMIT)


class Recall(Query):
    budget_tokens = budget_field()
    as_of = Time(required=False, help_text="Recall what was believed then.")
    tags = tags_field()
    type = Choice(Memory.Type.values, required=False)
    explain = serializers.BooleanField(required=False)
    browsing = serializers.BooleanField(required=False, help_text="Only looking: strengthens nothing.")


class Briefing(Placed):
    task = Text(MAX_QUERY, required=False, allow_blank=True, help_text="What you are about to do.")
    budget_tokens = budget_field()
    browsing = serializers.BooleanField(required=False)


class Claim(Placed):
    claim = Text(2000)
