"""One DRF view serves every endpoint: authenticate, parse, call the action, render."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.views import APIView

from accounts.actor import Actor
from accounts.errors import Invalid, Refusal, WrongMethod
from accounts.idempotency import once
from accounts.tokens import bearer_secret
from actions.base import Download, Page, Reply
from actions.keeping import KeptBatch
from actions.sources import Source
from engram_site.api.endpoint import Endpoint, caller
from engram_site.api.parsing import digest_of, form_data, json_body, query_data
from engram_site.api.problems import problem_response


class EndpointView(APIView):
    endpoints: Mapping[str, Endpoint]

    def dispatch(self, request: HttpRequest, *args: Any, **path: Any) -> HttpResponseBase:
        # DRF would answer an error itself, after which the transaction around it would commit.
        try:
            with caller(request.headers) as actor:
                response = self._answer(request, actor, path.get("id"))
        except Refusal as refusal:
            response = problem_response(refusal)
        response["Cache-Control"] = "no-store"
        if isinstance(response, HttpResponse):
            response["Content-Length"] = len(response.content)
        if response.status_code == WrongMethod.status:
            response["Allow"] = ", ".join(self.endpoints)
        return response

    def _answer(self, request: HttpRequest, actor: Actor, object_id: str | None) -> HttpResponseBase:
        endpoint = self.endpoints.get(str(request.method))
        if endpoint is None:
            raise WrongMethod(f"This path takes {', '.join(self.endpoints)}.")
        actor.require(*endpoint.abilities)
        data = _arguments(request, endpoint)
        call = partial(endpoint.call, actor, data, object_id, alone=True)
        key = request.headers.get("Idempotency-Key")
        if key and endpoint.writes:
            asked = repr([request.method, request.path, actor.default_project, actor.default_context, digest_of(data)])
            token = bearer_secret(request.headers["Authorization"])
            status, body = once(actor, token, key, asked.encode(), lambda: _render(request, endpoint, call()))
        elif isinstance(reply := call(), Download):
            return download_response(reply)
        else:
            status, body = _render(request, endpoint, reply)
        return HttpResponse(body, status=status, content_type="application/json")


def download_response(download: Download) -> FileResponse:
    # Always an attachment, so that a stored page never runs in this origin.
    return FileResponse(
        download.content, as_attachment=True, filename=download.filename, content_type=download.media_type
    )


def _arguments(request: HttpRequest, endpoint: Endpoint) -> dict[str, Any]:
    is_upload = endpoint.max_upload and request.content_type == "multipart/form-data"
    query, body = query_data(request.GET), form_data(request, endpoint.max_upload) if is_upload else json_body(request)
    for name in query.keys() & body.keys():
        if query[name] != body[name]:
            raise Invalid("The query and the body give different values.", field=name)
    return query | body


def _render(request: HttpRequest, endpoint: Endpoint, reply: Reply | Download | None) -> tuple[int, bytes]:
    if not isinstance(reply, Reply) or endpoint.status == 204:
        return 204, b""
    if isinstance(reply, Page) and reply.next:
        query = request.GET.copy()
        query["cursor"] = reply.next
        reply.next = request.build_absolute_uri(f"?{query.urlencode()}")
    return 202 if endpoint.status == 201 and _is_deferred(reply) else endpoint.status, reply.as_json()


def _is_deferred(reply: Reply) -> bool:
    return isinstance(reply.results[0] if isinstance(reply, KeptBatch) else reply, Source)
