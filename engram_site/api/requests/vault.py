from django.conf import settings
from rest_framework import serializers

from engram_site.api.fields import Choice, Line, Strict, Upload
from engram_site.api.requests.common import Paged
from vault.policies import MOST_DAYS, MOST_REPLICAS
from vault.tokens import MAX_LENGTH


def days_field(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, min_value=1, max_value=MOST_DAYS, help_text=help_text)


class Storing(Strict):
    file = Upload(required=False)
    memory = Line(required=False, help_text="A memory's id, in place of a file. The body may then be JSON.")
    artifact = Line(required=False, help_text="An artifact's id, in place of a file.")
    version = serializers.IntegerField(required=False, min_value=1, help_text="Of the artifact. Default: the newest.")
    priority = Choice(list(settings.ENGRAM_VAULT_POLICIES), required=False, help_text="Default: standard.")
    replication = serializers.IntegerField(required=False, min_value=1, max_value=MOST_REPLICAS)
    ttl_days = days_field("How long the lease is.")
    encrypt = serializers.BooleanField(required=False)


class WhoseVault(Strict):
    agent = Line(required=False, help_text="An agent that you are responsible for, to work on its vault.")


class ObjectFilters(Paged, WhoseVault):
    status = Choice(["active", "inactive", "all"], required=False)


class Renewing(WhoseVault):
    ttl_days = days_field("How many days to add. Default: as many as its policy has.")


class ObjectDelegating(Strict):
    to = Line(help_text="A did:key, or a colleague's name.")
    ttl_seconds = serializers.IntegerField(required=False, min_value=1)


class CapabilityFilters(Paged, WhoseVault):
    cid = Line(required=False)


class Verifying(Strict):
    token = Line(MAX_LENGTH)
    recipient = Line(required=False, help_text="A did:key. Default: your own.")
    issuer = Line(required=False, help_text="The did:key that must have signed it.")


class Redeeming(Strict):
    token = Line(MAX_LENGTH)
    proof = Line(MAX_LENGTH, required=False, help_text="For a recipient that holds its own key. Good for one use.")
