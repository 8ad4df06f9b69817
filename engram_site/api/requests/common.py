from urllib.parse import parse_qs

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
    cursor = Line(8192, required=False)
    limit = serializers.IntegerField(required=False, min_value=1, max_value=MAX_LIMIT)

    def validate_cursor(self, cursor: str) -> str:
        """A page's `next` is a URL, which serves as the cursor too."""
        return parse_qs(cursor.partition("?")[2]).get("cursor", [cursor])[0]
