from rest_framework import serializers

from engram_site.api.fields import Choice, Line, List, Strict, Text, Time
from engram_site.api.requests.common import MAX_LIMIT, Paged, Placed
from engram_site.api.requests.keeping import MAX_BATCH, Note, exposure_field, tags_field
from memories.models import Memory
from suggestions.models import Recap

MAX_ITEMS = 100


class Suggested(Note):
    """The sender never sets exposure or commitment."""

    evidence = Text(5000, required=False, allow_blank=True, help_text="What the recipient should see beside it.")
    occurred_at = Time(required=False)

    def to_internal_value(self, data: object) -> object:
        return super().to_internal_value({"note": data} if isinstance(data, str) else data)


class Suggesting(Placed):
    items = List(child=Suggested(), min_length=1, max_length=MAX_ITEMS)
    to = Line(required=False, help_text="By default whoever you work for, or yourself.")


class Reflecting(Placed):
    recap = List(child=Text(), required=False, max_length=MAX_ITEMS, help_text="Your own recap, as text or as points.")
    exposure = exposure_field()


class Abridged(Strict):
    most_items = serializers.IntegerField(required=False, min_value=1, max_value=MAX_BATCH)


class InboxFilters(Paged, Placed, Abridged):
    status = Choice([*Recap.Status.values, "all"], required=False)
    kind = Choice([*Recap.Kind.values, "proposal"], required=False)
    sender = Line(required=False)
    sent = serializers.BooleanField(required=False)


class ItemReference(Strict):
    id = Line()

    def to_internal_value(self, data: object) -> object:
        return super().to_internal_value({"id": data} if isinstance(data, str) else data)


class Landing(Placed):
    exposure = exposure_field()
    commitment = Choice(Memory.Commitment.values, required=False)
    keep = Choice(["newer", "older"], required=False, help_text="Of a conflict: the one that holds.")


class ItemChoice(ItemReference, Landing):
    note = Text(required=False, help_text="Your edit of its words.")
    type = Choice(Memory.Type.values, required=False)
    polarity = Choice(Memory.Polarity.values, required=False)
    tags = tags_field()


class Accepting(Landing):
    items = List(child=ItemChoice(), required=False, min_length=1, max_length=MAX_BATCH)


class Choosing(Strict):
    items = List(child=ItemReference(), required=False, min_length=1, max_length=MAX_BATCH)


class Deciding(Strict):
    recaps = List(child=Line(), min_length=1, max_length=MAX_LIMIT)
    decision = Choice(["accept", "reject"])
