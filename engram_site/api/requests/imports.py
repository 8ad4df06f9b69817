from rest_framework import serializers

from engram_site.api.fields import Choice, Upload
from engram_site.api.requests.common import InProject
from engram_site.api.requests.keeping import exposure_field


class Importing(InProject):
    file = Upload(help_text="An export, a transcript, notes or an Engram archive, or a zip of such files.")
    exposure = exposure_field()
    dry_run = serializers.BooleanField(required=False, help_text="Report what would be imported, and keep nothing.")
    instructs = serializers.BooleanField(required=False, help_text="Briefs may give its notes as instructions.")
    date_order = Choice(["dmy", "mdy"], required=False, help_text="How to read a date like 01/02/2024.")
