from actions.exports import FORMATS
from engram_site.api.fields import Choice, Line, Strict


class ExportScope(Strict):
    project = Line(4096, required=False, help_text="Only what you keep in this project. By default, everything.")


class Exporting(ExportScope):
    format = Choice(list(FORMATS), required=False, help_text="By default the archive.")
