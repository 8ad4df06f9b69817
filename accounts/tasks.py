from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.models import Invitation, SignInFailure, SignInLink, StoredReply, Token
from accounts.passwords import throttle_window
from accounts.sweeps import in_each_organization


@shared_task
def drop_expired() -> None:
    SessionStore.clear_expired()
    in_each_organization(_drop_expired)


def _drop_expired() -> None:
    now = timezone.now()
    SignInLink.objects.filter(expires_at__lt=now).delete()
    Token.objects.filter(audience=Token.Audience.MCP, expires_at__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    SignInFailure.objects.filter(at__lt=now - throttle_window()).delete()
    StoredReply.objects.filter(created_at__lt=now - timedelta(hours=settings.ENGRAM_IDEMPOTENCY_HOURS)).delete()
