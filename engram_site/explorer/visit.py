"""One signed-in request, and the decorators that make a view of a function of it."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from accounts.actor import Actor
from accounts.errors import NotFound, Refusal
from accounts.ids import new_id
from accounts.models import User
from actions.projects import Project
from actions.store import Pending
from engram_site.api.requests.common import MAX_LIMIT
from engram_site.api.routes import ENDPOINTS
from engram_site.explorer.errors import is_htmx, refused
from engram_site.explorer.forms import form_data
from engram_site.explorer.undo import Step, offer

View = Callable[..., HttpResponse]

_PLACE = "place"


class Visit:
    def __init__(self, request: HttpRequest, user: User) -> None:
        self.request = request
        # Ids sort by age, so whatever has a later one is news to this page.
        self.began = new_id()
        self.data: QueryDict = request.POST if request.method == "POST" else request.GET
        self.is_post = request.method == "POST"
        self.is_htmx = is_htmx(request)
        self.actor = Actor.of(user)
        # What the switcher shows: "all", "home", or the id of `project`.
        self.place = "all"
        self.project: Project | None = None

    def enter(self) -> None:
        """Work where the URL's `in` says, else where the session last did."""
        asked = self.request.GET.get("in")
        place = asked or self.request.session.get(_PLACE, "all")
        if place not in ("all", "home"):
            try:
                self.project = self.call("get_project", place)
            except NotFound:
                if asked:
                    raise
            place = str(self.project.id) if self.project else "all"
        if place != self.request.session.get(_PLACE, "all"):
            self.request.session[_PLACE] = place
        self.place = place
        self.actor = replace(self.actor, default_project=None if place == "all" else place)

    def look_everywhere(self) -> None:
        """For a page about one thing, which the switcher must not hide."""
        self.actor = replace(self.actor, default_project=None)

    def call(self, endpoint: str, id: object = None, /, **data: Any) -> Any:
        """Run an action, by its name, on these arguments."""
        return ENDPOINTS[endpoint].call(self.actor, data, None if id is None else str(id))

    def submit(self, endpoint: str, id: object = None, /, **overrides: Any) -> Any:
        """Run an action on those of its fields that the form or query string holds, a list's cursor among them."""
        return self.call(endpoint, id, **form_data(ENDPOINTS[endpoint].serializer, self.data) | overrides)

    def every(self, endpoint: str, /, **data: Any) -> list[Any]:
        """All pages of a list."""
        page = self.call(endpoint, limit=MAX_LIMIT, **data)
        results = list(page.results)
        while page.next:
            page = self.call(endpoint, limit=MAX_LIMIT, cursor=page.next, **data)
            results += page.results
        return results

    @cached_property
    def projects(self) -> list[Project]:
        return sorted(self.every("list_projects"), key=lambda project: project.name.casefold())

    @cached_property
    def pending(self) -> Pending:
        return self.call("count_pending")  # type: ignore[no-any-return]

    def label_of(self, project: Project) -> str:
        return project.name if project.owner == self.actor.name else f"{project.owner}/{project.name}"

    @property
    def place_label(self) -> str:
        return self.label_of(self.project) if self.project else {"all": "All projects", "home": "Home"}[self.place]

    @property
    def project_choices(self) -> list[tuple[str, str]]:
        return [(str(project.id), self.label_of(project)) for project in self.projects]

    def render(self, template: str, /, **context: Any) -> HttpResponse:
        """A template under `templates/explorer/`. Its `#partial` goes to htmx; any other request gets the page."""
        name = template if self.is_htmx else template.partition("#")[0]
        return render(self.request, f"explorer/{name}", {"visit": self, **context})

    def done(self, message: str, to: str | None = None, *, undo: Sequence[Step] = ()) -> HttpResponse:
        """Say what changed, on the page `to` or else on the page that the form was on. `undo` would reverse it."""
        messages.success(self.request, message, extra_tags=offer(self.request, undo) if undo else "")
        if to is None and self.is_htmx:
            return HttpResponseClientRefresh()
        return go(self.request, to or local_url(self.request, self.request.headers.get("Referer")))


def go(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else HttpResponseRedirect(url)


def local_url(request: HttpRequest, url: str | None) -> str:
    return url if url and url_has_allowed_host_and_scheme(url, request.get_host()) else "/"


def _signed_in(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @never_cache
        @require_http_methods(methods)
        @wraps(view)
        def answer(request: HttpRequest, **path: str) -> HttpResponse:
            if not isinstance(request.user, User):
                return _ask_to_sign_in(request)
            visit = Visit(request, request.user)
            try:
                # A form that runs several actions changes all or nothing.
                with transaction.atomic() if visit.is_post else nullcontext():
                    visit.enter()
                    return view(visit, **path)
            except Refusal as refusal:
                return refused(request, refusal, visit)

        answer.__dict__.update(methods=methods)
        return answer

    return decorate


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if is_htmx(request):
        # The page that asked will come here by itself, and be returned to.
        return HttpResponseClientRefresh()
    return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


page = _signed_in("GET", "HEAD")
change = _signed_in("POST")
dialog = _signed_in("GET", "HEAD", "POST")
