"""From what a caller sent to an action's arguments."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParserError
from rest_framework import serializers

from accounts.errors import Invalid, TooLarge
from engram_site.api.fields import Strict

_ERRORS_SHOWN = 20


class InvalidFields(Invalid):
    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__(" ".join(f"{name}: {problem}" for name, problem in errors.items()), field=next(iter(errors)))
        self.errors = errors


def parse(serializer: type[Strict], data: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(_instance(serializer).run_validation(data))
    except serializers.ValidationError as error:
        raise InvalidFields(dict(list(_flatten(error.detail, ""))[:_ERRORS_SHOWN])) from None


_instances: dict[type[Strict], Strict] = {}


def _instance(serializer: type[Strict]) -> Strict:
    # Building a serializer's fields costs more than validating with them, and `run_validation` keeps no state.
    return _instances.get(serializer) or _instances.setdefault(serializer, serializer())


def _flatten(detail: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            step = "" if name == "non_field_errors" else f"[{name}]" if isinstance(name, int) else f".{name}"
            yield from _flatten(inner, path + step)
    else:
        yield path.lstrip("."), " ".join(map(str, detail))


def query_data(query: QueryDict) -> dict[str, Any]:
    """A parameter that is repeated becomes a list, which only a list field accepts."""
    return {name: values[0] if len(values) == 1 else values for name, values in query.lists()}


def json_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body or b"{}")
    except RequestDataTooBig:
        raise TooLarge(f"A request holds at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB.") from None
    except RecursionError:
        raise Invalid("The body nests too deeply.", code="malformed") from None
    except ValueError as error:
        raise Invalid(f"The body is not valid JSON: {error}", code="malformed") from None
    if not isinstance(body, dict):
        raise Invalid("The body must be a JSON object.", code="malformed")
    return body


def form_data(request: HttpRequest, max_bytes: int) -> dict[str, Any]:
    """The fields and file of a multipart request. Django spools a large file to disk."""
    refuse_larger(request, max_bytes)
    try:
        return query_data(request.POST) | request.FILES.dict()
    except (MultiPartParserError, SuspiciousOperation) as error:
        raise Invalid(f"The multipart body cannot be read: {error}", code="malformed") from None


def refuse_larger(request: HttpRequest, max_bytes: int) -> None:
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal():
        raise Invalid("An upload needs a Content-Length.", code="malformed")
    if int(length) > max_bytes:
        raise TooLarge(f"An upload here holds at most {max_bytes // 2**20} MB.")


def digest_of(data: Mapping[str, Any]) -> bytes:
    """The same for the same arguments, however they were spelled or framed."""

    def file_digest(file: Any) -> str:
        digest = hashlib.file_digest(file.file, "sha256").hexdigest()
        file.seek(0)
        return f"{file.name}:{digest}"

    return hashlib.sha256(json.dumps(data, sort_keys=True, default=file_digest).encode()).digest()
