from rest_framework import serializers

from engram_site.api.fields import Choice, Text
from engram_site.api.requests.common import MAX_LIMIT, Placed
from engram_site.api.requests.keeping import tags_field
from memories.models import Memory

MAX_QUERY = 10_000


class Query(Placed):
    query = Text(MAX_QUERY)
    limit = serializers.IntegerField(required=False, min_value=1, max_value=MAX_LIMIT)


class Recall(Query):
    budget_tokens = serializers.IntegerField(required=False, min_value=1, max_value=10**7)
    tags = tags_field()
    type = Choice(Memory.Type.values, required=False)
    explain = serializers.BooleanField(required=False)
