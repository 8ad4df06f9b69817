from rest_framework import serializers

from engram_site.api.fields import Choice, Line, Strict, Text, Upload
from engram_site.api.requests.common import Paged, Placed
from engram_site.api.requests.keeping import exposure_field
from memories.artifacts.models import MAX_TITLE
from memories.models import Exposure

MAX_ARTICLE = 2_000_000


class ArticleSaving(Strict):
    # Without help texts: this is an MCP tool's schema, which is paid for in every prompt.
    title = Line(MAX_TITLE, required=False)
    text = Text(MAX_ARTICLE)
    id = Line(required=False)
    project = Line(4096, required=False)
    context = Line(required=False)  # type: ignore[assignment]
    exposure = Choice(Exposure.values, required=False)


class ArtifactVersionSaving(Strict):
    file = Upload(required=False, help_text="Markdown, text, HTML, PDF or docx.")
    text = Text(MAX_ARTICLE, required=False, help_text="Markdown, in place of a file. The body may then be JSON.")
    title = Line(MAX_TITLE, required=False, help_text="By default the document's own, else its file's name.")
    exposure = exposure_field()
    instructs = serializers.BooleanField(required=False, help_text="It is a rules file: briefs may instruct with it.")
    if_version = serializers.IntegerField(required=False, help_text="Refuse unless this is still the newest version.")


class ArtifactSaving(ArtifactVersionSaving, Placed):
    id = Line(required=False, help_text="The artifact that this is a new version of.")
    path = Line(4096, required=False, help_text="Where you keep the file.")


class ArtifactFilters(Paged, Placed):
    only_here = serializers.BooleanField(required=False, help_text="Only what is kept in that very place.")
    title = Line(MAX_TITLE, required=False, help_text="Part of the title.")


class VersionChoice(Strict):
    version = serializers.IntegerField(required=False, min_value=1)


class ArticleReading(Strict):
    offset = serializers.IntegerField(required=False)


class ArtifactReading(VersionChoice):
    offset = serializers.IntegerField(required=False)
    characters = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ARTICLE)
