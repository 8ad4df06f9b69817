"""The Django admin. It lists accounts, and changes them only through the actions that every other way in uses."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, include, path, reverse

from accounts.actor import Actor
from accounts.errors import Refusal
from accounts.models import Invitation, User
from engram_site.admin_proposals import proposal_urls
from engram_site.api.routes import ENDPOINTS
from engram_site.explorer.pages.sign_in import sign_out

AdminAction = Callable[[Any, HttpRequest, QuerySet[Any]], None]


class Site(admin.AdminSite):
    site_header = site_title = "Engram admin"
    index_title = "Accounts and proposals"
    index_template = "admin/accounts_index.html"

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # Django's own list also has a password form, and views that reach any model by its name.
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", sign_out, name="logout"),
            path("jsi18n/", self.admin_view(self.i18n_javascript, cacheable=True), name="jsi18n"),
            *proposal_urls(self),
            path("<slug:app_label>/", self.admin_view(self.app_index), name="app_list"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
                for model, model_admin in self._registry.items()
            ),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        url = reverse("admin:proposals")
        proposals = {"name": "Proposals", "object_name": "Proposal", "admin_url": url, "view_only": True}
        notes = {"name": "Notes", "app_label": "notes", "app_url": url, "models": [proposals]}
        return [*super().get_app_list(request, app_label), *([notes] if app_label in (None, "notes") else [])]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")


site = Site()
site.disable_action("delete_selected")


def _action(label: str, endpoint: str, **data: Any) -> AdminAction:
    def run(model_admin: Any, request: HttpRequest, rows: QuerySet[Any]) -> None:
        assert isinstance(request.user, User)
        try:
            with transaction.atomic():
                for row in rows:
                    ENDPOINTS[endpoint].call(Actor.of(request.user), data, str(row.id))
        except Refusal as refusal:
            messages.error(request, f"Nothing was changed. {row.name}: {refusal.detail}")
        else:
            messages.success(request, f"{label}: done for {len(rows)}.")

    run.__name__ = "_".join([endpoint, *map(str, data.values())]).lower()
    return admin.action(description=label)(run)


class _Listing(admin.ModelAdmin[Any]):
    """A list with actions. Django's forms would write past the actions, and its log table is sealed."""

    list_display_links = None
    search_fields = ["name"]
    ordering = ["name"]

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", self.admin_site.admin_view(self.changelist_view), name=name)]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django allows a filter on any column, which would spell out a password's hash letter by letter.
        return lookup in {f"{name}__exact" for name in self.list_filter}

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(User, site=site)
class UserAdmin(_Listing):
    list_display = ["name", "kind", "status", "is_admin", "last_login", "created_at"]
    list_filter = ["status", "is_admin"]
    actions = [
        _action("Disable", "disable_person"),
        _action("Enable", "enable_person"),
        _action("Make an admin", "set_admin", admin=True),
        _action("Make a member", "set_admin", admin=False),
        _action("End a disabled person's shares", "end_shares"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(status=User.Status.REMOVED).filter(service=None)

    def kind(self, user: User) -> str:
        return "Agent" if user.is_agent else "Person"


@admin.register(Invitation, site=site)
class InvitationAdmin(_Listing):
    list_display = ["name", "is_admin", "invited_by", "expires_at"]
    actions = [_action("Withdraw", "withdraw_invitation")]
