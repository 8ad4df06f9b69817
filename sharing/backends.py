from typing import Any

from django.contrib.auth.backends import BaseBackend

from accounts.actor import Actor
from memories.models import Memory
from sharing.readable import readable


class ReadableBackend(BaseBackend):
    """Stands in for guardian's backend, which knows nothing of exposure, pins or expiry and trusts superusers."""

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        if perm != "memories.view_memory" or not isinstance(obj, Memory) or not user_obj.is_active:
            return False
        return readable(Actor.of(user_obj)).memories.filter(pk=obj.pk).exists()
