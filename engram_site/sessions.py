"""Browser sessions. A session names its organization, and the whole request runs in that organization's transaction."""

from collections.abc import Callable

from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase

from accounts.activity import mark_active
from accounts.models import User
from accounts.tenancy import tenant

_ORGANIZATION = "organization_id"

View = Callable[[HttpRequest], HttpResponseBase]


def tenant_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        organization_id = request.session.get(_ORGANIZATION)
        if organization_id is None:
            return get_response(request)
        mark_active(organization_id)
        with tenant(organization_id):
            response = get_response(request)
            # Django has already turned any exception into a response.
            if response.status_code >= 500:
                transaction.set_rollback(True)
            return response

    return middleware


def start_session(request: HttpRequest, user: User) -> None:
    with tenant(user.organization_id):
        auth.login(request, user, backend="accounts.backends.SessionBackend")
    request.session[_ORGANIZATION] = user.organization_id
