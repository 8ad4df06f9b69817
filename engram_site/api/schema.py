"""The OpenAPI description of an endpoint comes from its serializer and its action's signature and docstring."""

import inspect
import threading
from functools import cache
from typing import Any, get_args, get_type_hints

from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import OpenApiParameter, extend_schema
from drf_spectacular.views import SpectacularAPIView

from actions.base import Download
from engram_site.api import schema_replies  # noqa: F401 (it registers itself)
from engram_site.api.endpoint import Endpoint
from engram_site.api.fields import Strict
from engram_site.api.problems import MEDIA_TYPE, Problem
from engram_site.api.requests.common import Nothing


class SchemaView(SpectacularAPIView):
    """Anyone may ask for the schema, and making it takes seconds, so a process makes it once."""

    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
    _making = threading.Lock()

    @extend_schema(exclude=True)
    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer: Any = type(request.accepted_renderer)
        with self._making:
            return HttpResponse(_rendered(renderer), content_type=renderer.media_type)


@cache
def _rendered(renderer: Any) -> bytes:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(renderer().render(schema, renderer_context={}))


class StrictExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = Strict
    match_subclasses = True

    def get_name(self, auto_schema: Any, direction: Any) -> str:
        return f"{type(self.target).__name__}Request"

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        schema = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        schema.pop("description", None)
        for field in schema.get("properties", {}).values():
            _drop_enum_listing(field)
            _drop_enum_listing(field.get("items", {}))
        return {**schema, "additionalProperties": False}


def _drop_enum_listing(field: dict[str, Any]) -> None:
    field.pop("x-spec-enum-id", None)


def documented(endpoint: Endpoint) -> Any:
    """The method that drf-spectacular looks for on a view. Requests go to `dispatch`, never here."""

    def method() -> None: ...

    in_query = endpoint.method in ("GET", "DELETE")
    media_type = "multipart/form-data" if endpoint.max_upload else "application/json"
    takes_input = endpoint.serializer is not Nothing
    parameters: list[Any] = [endpoint.serializer] if in_query and takes_input else []
    if "project" in endpoint.serializer._declared_fields:
        parameters += [_header("Engram-Project", "The session's project."), _header("Engram-Context", "Its context.")]
    if endpoint.for_subjects:
        parameters.append(_header("Engram-Subject", "With a service token, and only then: the end user to act as."))
    if endpoint.writes:
        parameters.append(_header("Idempotency-Key", "A retry with the same key gets the first reply."))
    return extend_schema(
        operation_id=endpoint.name,
        description=_description(endpoint),
        tags=[endpoint.action.__module__.rpartition(".")[2]],
        auth=[{"token": []}],  # type: ignore[list-item]
        parameters=parameters,
        request={media_type: endpoint.serializer} if takes_input and not in_query else None,
        responses={**_replies(endpoint), ("default", MEDIA_TYPE): Problem},
    )(method)


def _header(name: str, description: str) -> OpenApiParameter:
    return OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description)


def _description(endpoint: Endpoint) -> str:
    abilities = ", ".join(f"`{ability}`" for ability in sorted(endpoint.abilities))
    return f"{inspect.getdoc(endpoint.action)}\n\nNeeds {abilities or 'no particular ability'}."


def _replies(endpoint: Endpoint) -> dict[Any, Any]:
    if endpoint.status == 204:
        return {204: None}
    returned = get_type_hints(endpoint.action)["return"]
    if returned is Download:
        return {(200, "*/*"): {"description": "A file, with its own media type."}}
    # An action that can defer its work returns either its result or the pending source.
    done, *deferred = get_args(returned) or [returned]
    replies = {(endpoint.status, "application/json"): done}
    if deferred or endpoint.name == "remember_batch":
        replies[202, "application/json"] = deferred[0] if deferred else done
    return replies
