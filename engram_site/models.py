"""What the processes of one installation count together. Nothing here is any tenant's, or worth a write to disk."""

from django.db import models


class Allowance(models.Model):
    """How much of a rate limit a caller has used."""

    # A hash of a token or an address.
    key = models.CharField(max_length=64, primary_key=True)
    # When the allowance is whole again, in Unix time by the database's clock.
    whole_at = models.FloatField()


class Tally(models.Model):
    """One counter of the metrics, summed over all processes."""

    # A JSON list: the metric's name, then the values of its labels.
    series = models.TextField(primary_key=True)
    value = models.FloatField()
