from rest_framework import serializers

from engram_site.api.fields import Line, Strict

MAX_LIMIT = 200


def project_field() -> Line:
    return Line(4096, required=False, help_text="A project's name, owner/name, id or folder, or home.")


class Nothing(Strict):
    pass


class InProject(Strict):
    project = project_field()


class Placed(InProject):
    context = Line(required=False, help_text="A context's id, or your own name for it.")  # type: ignore[assignment]


class Paged(Strict):
    cursor = Line(required=False)
    limit = serializers.IntegerField(required=False, min_value=1, max_value=MAX_LIMIT)
