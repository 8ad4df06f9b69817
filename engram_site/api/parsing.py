"""From what a caller sent to an action's arguments."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, QueryDict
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
