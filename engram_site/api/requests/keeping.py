from rest_framework import serializers

from engram_site.api.fields import Choice, Line, List, Metadata, Strict, Text, Time
from engram_site.api.requests.common import InProject, Paged, Placed
from memories.models import Channel, Exposure, Memory, Source

MAX_BATCH = 1000
MAX_MESSAGES = 10_000
ROLES = ["user", "assistant", "system", "developer", "tool"]


def tags_field() -> List:
    return List(child=Line(100), required=False, max_length=32)


def ids_field(*, required: bool = False) -> List:
    return List(child=Line(), required=required, max_length=MAX_BATCH)


def exposure_field(*, required: bool = False) -> Choice:
    return Choice(Exposure.values, required=required, help_text="The widest kind of grant that reaches it.")


class Traits(Strict):
    type = Choice(Memory.Type.values, required=False)
    polarity = Choice(Memory.Polarity.values, required=False)
    tags = tags_field()
    metadata = Metadata(required=False)


class Note(Traits):
    note = Text(help_text="What to keep, in words that stand alone.")
    intent = Text(2000, required=False, allow_blank=True, help_text="Why it is kept.")


class MemoryChanges(Traits, Placed):
    exposure = exposure_field()
    commitment = Choice(Memory.Commitment.values, required=False)


class Remember(Note, MemoryChanges):
    occurred_at = Time(required=False)
    supersedes = Line(required=False, help_text="The id of the memory that this replaces.")
    keep_grants = serializers.BooleanField(required=False)


class RememberBatch(Placed):
    items = List(child=Remember(), min_length=1, max_length=MAX_BATCH)
    exposure = exposure_field()


class Utterance(Strict):
    id = Line(required=False, help_text="Your own id for the message. It comes back in provenance.refs.")
    speaker = Line()
    role = Choice(ROLES, required=False)
    # A transcript is kept whole, though a blank message yields no memory.
    text = Text(allow_blank=True)
    at = Time(required=False)


class Conversation(Placed):
    messages = List(child=Utterance(), min_length=1, max_length=MAX_MESSAGES)
    exposure = exposure_field()


class ObservedUtterance(Utterance):
    speaker = Line(required=False)
    role = Choice(ROLES)


class Observation(Conversation):
    messages = List(child=ObservedUtterance(), min_length=1, max_length=MAX_MESSAGES)


class SourceFilters(Paged):
    status = Choice(Source.Status.values, required=False)
    channel = Choice(Channel.values, required=False)


class Excerpting(Strict):
    message = Line(required=False, help_text="Only the message with this id of yours.")
    offset = serializers.IntegerField(required=False, min_value=0, max_value=10**9)
    limit = serializers.IntegerField(required=False, min_value=0, max_value=10**9)


class MemoryFilters(Paged, Placed):
    only_here = serializers.BooleanField(required=False, help_text="Only what is kept in that very place.")
    borrowed = serializers.BooleanField(required=False)
    status = Choice(Memory.Status.values, required=False)
    type = Choice(Memory.Type.values, required=False)
    exposure = exposure_field()
    tags = tags_field()
    source = serializers.UUIDField(required=False)  # type: ignore[assignment]
    ids = List(child=serializers.UUIDField(), required=False, max_length=MAX_BATCH)


class Exposing(Strict):
    memories = ids_field(required=True)
    exposure = exposure_field(required=True)


class ProjectCreation(Strict):
    name = Line(100)
    folder = Line(600, required=False)
    remote = Line(500, required=False)


class ProjectChanges(Strict):
    name = Line(100, required=False)
    remote = Line(500, required=False, allow_blank=True)
    default_exposure = Choice(["narrowest", "project"], required=False)


class Folder(Strict):
    folder = Line(600)


class ContextCreation(InProject):
    name = Line()


class ContextFilters(Paged, InProject):
    pass
