"""The people of the organization. Everyone sees them; an admin manages them."""

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import path

from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page


@page
def members(visit: Visit) -> HttpResponse:
    invitations = visit.every("list_invitations") if visit.actor.is_admin else []
    return visit.render("members/list.html", page=visit.submit("list_users", kind="person"), invitations=invitations)


@dialog
def invite(visit: Visit) -> HttpResponse:
    visit.actor.require_admin()
    return visit.render("members/invite.html", invitation=visit.submit("invite") if visit.is_post else None)


@change
def withdraw(visit: Visit, id: str) -> HttpResponse:
    visit.call("withdraw_invitation", id)
    return visit.done("The invitation's link no longer works.")


@change
def set_role(visit: Visit, id: str) -> HttpResponse:
    person = visit.submit("set_admin", id)
    return visit.done(f"{person.name} is now {'an admin' if person.admin else 'a member'}.")


@change
def disable(visit: Visit, id: str) -> HttpResponse:
    return visit.done(f"{visit.call('disable_person', id).name} is disabled. What they shared stays readable.")


@change
def enable(visit: Visit, id: str) -> HttpResponse:
    return visit.done(f"{visit.call('enable_person', id).name} can sign in again.")


@change
def end_shares(visit: Visit, id: str) -> HttpResponse:
    ended = visit.call("end_shares", id).ended
    return visit.done(f"Ended {ended} share{pluralize(ended)}.")


PARTS = [
    path("members", members, name="members"),
    path("members/invite", invite, name="member-invite"),
    path("members/invitations/<id>/withdraw", withdraw, name="invitation-withdraw"),
    path("members/<uuid:id>/role", set_role, name="member-role"),
    path("members/<uuid:id>/disable", disable, name="member-disable"),
    path("members/<uuid:id>/enable", enable, name="member-enable"),
    path("members/<uuid:id>/end-shares", end_shares, name="member-end-shares"),
    Nav("Members", "members", icon="users", order=82, group="settings"),
]
