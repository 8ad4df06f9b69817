"""One DRF view serves every endpoint: authenticate, parse, call the action, render."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from rest_framework.views import APIView

from accounts.actor import Actor
from accounts.errors import Invalid, Refusal, WrongMethod
from accounts.idempotency import once
from accounts.tokens import bearer_secret
from actions.base import Page, Reply
from actions.keeping import KeptBatch
from actions.sources import Source
from engram_site.api.endpoint import Endpoint, caller
from engram_site.api.parsing import json_body, query_data
from engram_site.api.problems import problem_response


class EndpointView(APIView):
    endpoints: Mapping[str, Endpoint]

    def dispatch(self, request: HttpRequest, *args: Any, **path: Any) -> HttpResponse:
        # DRF would answer an error itself, after which the transaction around it would commit.
        try:
            with caller(request.headers) as actor:
                status, body = self._answer(request, actor, path.get("id"))
        except Refusal as refusal:
            response = problem_response(refusal)
        else:
            response = HttpResponse(body, status=status, content_type="application/json")
        response["Cache-Control"] = "no-store"
        response["Content-Length"] = len(response.content)
        if response.status_code == WrongMethod.status:
            response["Allow"] = ", ".join(self.endpoints)
        return response

    def _answer(self, request: HttpRequest, actor: Actor, object_id: str | None) -> tuple[int, bytes]:
        endpoint = self.endpoints.get(str(request.method))
        if endpoint is None:
            raise WrongMethod(f"This path takes {', '.join(self.endpoints)}.")
        run = partial(_run, request, endpoint, actor, _arguments(request), object_id)
        key = request.headers.get("Idempotency-Key")
        if not key or not endpoint.writes:
            return run()
        asked = [request.method, request.get_full_path(), actor.default_project, actor.default_context]
        return once(
            actor, bearer_secret(request.headers["Authorization"]), key, repr(asked).encode() + request.body, run
        )


def _arguments(request: HttpRequest) -> dict[str, Any]:
    query, body = query_data(request.GET), json_body(request)
    for name in query.keys() & body.keys():
        if query[name] != body[name]:
            raise Invalid("The query and the body give different values.", field=name)
    return query | body


def _run(
    request: HttpRequest, endpoint: Endpoint, actor: Actor, data: dict[str, Any], object_id: str | None
) -> tuple[int, bytes]:
    reply = endpoint.call(actor, data, object_id)
    if reply is None or endpoint.status == 204:
        return 204, b""
    if isinstance(reply, Page) and reply.next:
        query = request.GET.copy()
        query["cursor"] = reply.next
        reply.next = request.build_absolute_uri(f"?{query.urlencode()}")
    return 202 if endpoint.status == 201 and _is_deferred(reply) else endpoint.status, reply.as_json()


def _is_deferred(reply: Reply) -> bool:
    return isinstance(reply.results[0] if isinstance(reply, KeptBatch) else reply, Source)
