"""Password sign-in, throttled by name and by address."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.errors import Invalid, Throttled
from accounts.models import SignInFailure, User
from accounts.sql import take_turns


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), code="weak_password", field="password") from None
    user.set_password(password)
    user.save(update_fields=["password"])


def person_with_password(name: str, password: str, address: str) -> User | None:
    """None for a wrong name or password. It does not raise for those, so that the failure is committed."""
    name_digest = salted_hmac("sign-in", name.upper(), algorithm="sha256").hexdigest()
    take_turns("sign-in", name_digest)
    _refuse_when_throttled(name_digest, address)
    user = User.objects.filter(name__iexact=name, lineage=[], service=None, status=User.Status.ACTIVE).first()
    if user is None:
        make_password(password)  # An unknown name takes as long as a known one.
    elif user.check_password(password):
        SignInFailure.objects.filter(name_digest=name_digest).delete()
        return user
    SignInFailure.objects.create(name_digest=name_digest, address=address)
    return None


def _refuse_when_throttled(name_digest: str, address: str) -> None:
    recent = SignInFailure.objects.filter(at__gt=timezone.now() - throttle_window())
    if (
        recent.filter(name_digest=name_digest).count() >= settings.ENGRAM_SIGN_IN_TRIES_PER_NAME
        or recent.filter(address=address).count() >= settings.ENGRAM_SIGN_IN_TRIES_PER_ADDRESS
    ):
        raise Throttled(f"Too many failed attempts. Try again in {settings.ENGRAM_SIGN_IN_WINDOW_MINUTES} minutes.")


def throttle_window() -> timedelta:
    return timedelta(minutes=settings.ENGRAM_SIGN_IN_WINDOW_MINUTES)
