"""Where a person decides what an OAuth client may do."""

from csp.decorators import csp_replace
from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers

from accounts.errors import Invalid, Refusal
from actions.connections import allow_connection
from engram_site.api.fields import Choice, List
from engram_site.api.parsing import parse
from engram_site.api.requests.common import InProject
from engram_site.explorer.errors import in_words
from engram_site.explorer.forms import form_data
from engram_site.explorer.visit import Visit, dialog
from engram_site.oauth.consent import SCOPES, Asking


class _Choices(InProject):
    abilities = List(child=Choice(SCOPES), required=False, max_length=len(SCOPES))
    include_home = serializers.BooleanField(required=False)


# Browsers hold each redirect after a form to this directive, and the client's own may lead anywhere.
@csp_replace({"form-action": None})
@dialog
def consent(visit: Visit) -> HttpResponse:
    visit.look_everywhere()
    signed = visit.data.get("request", "")
    asking = Asking.from_signed(signed)
    if not visit.is_post:
        return visit.render("consent/page.html", asking=asking, signed=signed)
    if visit.data.get("decision") != "allow":
        return _send_back(asking.answer(error="access_denied"))
    try:
        return _send_back(asking.answer(code=_allow(visit, asking)))
    except Refusal as refusal:
        response = visit.render("consent/page.html", asking=asking, signed=signed, problem=in_words(refusal))
        response.status_code = refusal.status
        return response


def _allow(visit: Visit, asking: Asking) -> str:
    chosen = parse(_Choices, form_data(_Choices, visit.data))
    abilities = [ability for ability in chosen.pop("abilities", []) if ability in asking.abilities]
    if not abilities:
        raise Invalid("Tick at least one thing that it may do, or refuse.")
    return allow_connection(visit.actor, terms=asking.terms, label=asking.client_name, abilities=abilities, **chosen)


def _send_back(url: str) -> HttpResponse:
    # Django's redirects refuse the scheme of an installed application.
    return HttpResponse(status=303, headers={"Location": url})


PARTS = [path("consent", consent, name="consent")]
