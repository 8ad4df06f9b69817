from rest_framework import serializers

from accounts.actor import Ability
from engram_site.api.fields import Choice, Line, List, Strict, Time
from engram_site.api.requests.common import Paged, Placed


class Named(Strict):
    name = Line(64)


class AgentFilters(Paged):
    removed = serializers.BooleanField(required=False)


class AgentView(Paged, Placed):
    pass


class TokenCreation(Placed):
    label = Line(100)  # type: ignore[assignment]
    abilities = List(child=Choice([ability.value for ability in Ability]), required=False, min_length=1, max_length=20)
    include_home = serializers.BooleanField(required=False)
    expires_at = Time(required=False)
    agent = Line(required=False, help_text="Issue it for this agent of yours.")
    service = serializers.BooleanField(
        required=False, help_text="Issue it for the service that the label names. Each request names an Engram-Subject."
    )


class UserFilters(Paged):
    name = Line(required=False, allow_blank=True, help_text="Part of a name.")
    kind = Choice(["person", "agent"], required=False)
    task_agents = serializers.BooleanField(required=False, help_text="False leaves out the sub-agents of tasks.")


class Role(Strict):
    admin = serializers.BooleanField()


class Inviting(Named):
    admin = serializers.BooleanField(required=False)
