from django.db import models

from accounts.models import User
from accounts.tenancy import TenantModel
from memories.models.memories import Memory


class Alias(TenantModel):
    """Two names that their owner says mean one thing. Each came from a memory, and is erased with it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.TextField()
    name_from = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    alias = models.TextField()
    alias_from = models.ForeignKey(Memory, models.CASCADE, related_name="+")
