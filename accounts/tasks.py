from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from accounts.models import Invitation, SignInFailure, SignInLink, StoredReply, Token
from accounts.passwords import throttle_window
from accounts.tenancy import tenant
from accounts.users import organization_ids


@shared_task
def drop_expired() -> None:
    now = timezone.now()
    SessionStore.clear_expired()
    for organization_id in organization_ids():
        with tenant(organization_id):
            SignInLink.objects.filter(expires_at__lt=now).delete()
            Token.objects.filter(audience=Token.Audience.MCP, expires_at__lt=now).delete()
            Invitation.objects.filter(expires_at__lt=now).delete()
            SignInFailure.objects.filter(at__lt=now - throttle_window()).delete()
            StoredReply.objects.filter(created_at__lt=now - timedelta(hours=settings.ENGRAM_IDEMPOTENCY_HOURS)).delete()
