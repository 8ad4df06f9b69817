from rest_framework import serializers

from engram_site.api.fields import Line, Strict, Time
from trail.proofs import LARGEST


class EventFilters(Strict):
    agent = Line(required=False, help_text="An agent of yours, for its events in place of your own.")
    type = Line(40, required=False, help_text="A type, such as vault.store, or a family, such as vault.")
    since = Time(required=False)
    after = serializers.UUIDField(required=False, help_text="The id of the last event that you have.")
    limit = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST, help_text="Default: all.")


class Sizes(Strict):
    since = serializers.IntegerField(min_value=1, max_value=LARGEST, help_text="The size of the checkpoint you hold.")
    until = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST)


class Stretch(Strict):
    start = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST, help_text="The last reply's next.")
