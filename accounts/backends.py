from typing import Any

from django.contrib.auth.backends import BaseBackend

from accounts.models import User


class SessionBackend(BaseBackend):
    """Finds a session's person. Credentials are checked by the sign-in actions, which throttle and audit."""

    def get_user(self, user_id: Any) -> User | None:
        return User.objects.filter(pk=user_id, status=User.Status.ACTIVE, lineage=[], service=None).first()
