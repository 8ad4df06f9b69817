from rest_framework import serializers

from engram_site.api.fields import Line, Time
from engram_site.api.requests.common import Paged, Placed


class GraphStart(Placed):
    memory = Line(required=False, help_text="A memory's id.")
    entity = Line(required=False, help_text="A name, in any spelling.")


class CalendarSpan(Paged, Placed):
    since = Time(required=False, help_text="The first day.")
    until = Time(required=False, help_text="The last day.")


class After(Placed):
    after = serializers.UUIDField(help_text="The id of the newest memory that you know of.")
