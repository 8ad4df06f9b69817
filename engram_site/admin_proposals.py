"""Reviewing note proposals in the Django admin, through the same actions as the inbox."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from accounts.errors import Refusal
from accounts.models import User
from engram_site.explorer.errors import in_words, refused
from engram_site.explorer.visit import Visit

Show = Callable[..., HttpResponse]


def _list(visit: Visit, show: Show) -> HttpResponse:
    if visit.is_post:
        try:
            messages.success(visit.request, f"Decided {visit.submit('decide_proposals').decided}.")
        except Refusal as refusal:
            messages.error(visit.request, f"Nothing was changed. {in_words(refusal)}")
        return redirect("admin:proposals")
    return show("list", title="Note proposals", page=visit.submit("list_proposals"))


def _review(visit: Visit, show: Show, id: str) -> HttpResponse:
    proposal = visit.call("get_proposal", id)
    if visit.is_post:
        try:
            rejects = visit.data.get("decision") == "reject"
            visit.submit("reject_proposal" if rejects else "approve_proposal", id)
        except Refusal as refusal:
            messages.error(visit.request, in_words(refusal))
        else:
            messages.success(visit.request, "Rejected." if rejects else "Approved. It is in the next brief.")
            return redirect("admin:proposals")
    return show("review", title="Review a proposal", proposal=proposal, typed=visit.request.POST)


def proposal_urls(site: admin.AdminSite) -> list[URLPattern]:
    def view(answer: Show) -> Show:
        def serve(request: HttpRequest, **ids: str) -> HttpResponse:
            def show(template: str, **context: Any) -> HttpResponse:
                return render(request, f"admin/notes/{template}.html", site.each_context(request) | context)

            assert isinstance(request.user, User)
            try:
                return answer(Visit(request, request.user), show, **ids)
            except Refusal as refusal:
                return refused(request, refusal)

        return site.admin_view(serve)

    return [
        path("notes/proposals/", view(_list), name="proposals"),
        path("notes/proposals/<uuid:id>/", view(_review), name="proposal"),
    ]
