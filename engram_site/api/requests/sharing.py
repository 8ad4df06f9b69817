from django.conf import settings
from rest_framework import serializers

from engram_site.api.fields import Line, List, Strict, Text, Time
from engram_site.api.requests.common import MAX_LIMIT, InProject, Paged, Placed
from engram_site.api.requests.inbox import Suggested
from engram_site.api.requests.keeping import ids_field

MAX_GRANTEES = 100
MAX_NOTES = 100


class Target(Placed):
    memory = Line(required=False, help_text="A memory's id. Name one of memory, context and project.")


class Granting(Target):
    to = List(child=Line(), min_length=1, max_length=MAX_GRANTEES, help_text="A name, or a list of names.")
    pin_project = Line(4096, required=False, help_text="An agent has it only while it works there.")
    pin_context = Line(required=False)
    expires_at = Time(required=False)
    may_delegate = serializers.BooleanField(required=False, help_text="An agent may lend it to its sub-agents.")
    reason = Line(required=False, allow_blank=True)


class Previewing(Target):
    limit = serializers.IntegerField(required=False, min_value=0, max_value=MAX_LIMIT)


class GrantFilters(Paged):
    to = Line(required=False)
    received = serializers.BooleanField(required=False)
    place = serializers.UUIDField(required=False, help_text="Only grants on the project or context with this id.")
    ids = List(child=serializers.UUIDField(), required=False, max_length=MAX_LIMIT)


class ReadFilters(Paged):
    memory = Line(required=False)
    reader = Line(required=False)


class HandingOff(Strict):
    to = Line()
    memories = ids_field()
    notes = List(child=Text(), required=False, max_length=MAX_NOTES)
    ttl_seconds = serializers.IntegerField(required=False, min_value=1, max_value=settings.ENGRAM_HANDOFF_MAX_SECONDS)
    context = Line(required=False)  # type: ignore[assignment]


class Delegating(InProject):
    name = Line(100)
    memories = ids_field()
    ttl_seconds = serializers.IntegerField(required=False, min_value=1, max_value=settings.ENGRAM_TASK_MAX_SECONDS)


class TaskResult(Strict):
    result = Text(allow_blank=True)
    suggest = List(child=Suggested(), required=False, max_length=MAX_NOTES)


class Offering(Strict):
    to = Line()


class TakingOver(Strict):
    name = Line(100, required=False)
