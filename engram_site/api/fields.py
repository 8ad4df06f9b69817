"""Strict serializers, and fields that take input as people and language models really write it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import orjson
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

MAX_TEXT = 100_000
MAX_METADATA_BYTES = 16_384
MAX_METADATA_DEPTH = 16


class Strict(serializers.Serializer[Any]):
    """An unknown field is an error, since a misspelled scope must never widen a search. Null means left out."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            unknown = [name for name in data if name not in self.fields]
            if unknown:
                known = f"Unknown field. The fields are: {', '.join(self.fields) or 'none'}."
                raise serializers.ValidationError({ascii(name)[1:-1][:50]: [known] for name in unknown[:10]})
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


class Line(serializers.CharField):
    """A name, label or reference."""

    def __init__(self, max_length: int = 200, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def run_validators(self, value: str) -> None:
        # DRF's validators go through the text one character at a time, and go on after the length has failed.
        if self.max_length and len(value) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        if "\x00" in value:
            raise serializers.ValidationError("This holds a NUL character.")
        try:
            value.encode()
        except UnicodeEncodeError:
            raise serializers.ValidationError("This holds a lone surrogate, which is not valid Unicode.") from None


class Text(Line):
    """Words that are kept verbatim."""

    def __init__(self, max_length: int = MAX_TEXT, **options: Any) -> None:
        super().__init__(max_length=max_length, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if not self.allow_blank and not text.replace("\ufeff", "").strip():
            self.fail("blank")
        return text


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data.strip().lower() if isinstance(data, str) else data)

    def fail(self, key: str, **details: Any) -> Any:
        if key == "invalid_choice":
            raise serializers.ValidationError(f"Choose one of: {', '.join(self.choices)}.")
        super().fail(key, **details)


class Time(serializers.DateTimeField):
    """Keeps the caller's offset, which decides what "yesterday" means. A time without one is UTC."""

    default_error_messages = {"invalid": "Give an RFC 3339 time, such as 2025-05-24T09:30:00Z, or a date."}

    def enforce_timezone(self, value: datetime) -> datetime:
        if not 1000 <= value.year <= 9000:
            raise serializers.ValidationError("The year is outside 1000 to 9000.")
        return value if value.tzinfo else value.replace(tzinfo=UTC)

    def to_internal_value(self, value: Any) -> datetime:
        return super().to_internal_value(value.strip().upper() if isinstance(value, str) else value)


def _unquoted(data: Any, opening: str) -> Any:
    """Language models often send a list or an object as a string of JSON."""
    if isinstance(data, str) and data.lstrip().startswith(opening):
        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            return data
    return data


class List(serializers.ListField):
    """A list, or one item by itself. An overlong one is refused before its items are read."""

    def to_internal_value(self, data: Any) -> list[Any]:
        parsed = _unquoted(data, "[")
        # A note may itself begin like JSON, as "[1]" does.
        is_list = isinstance(parsed, list) and (parsed is data or all(isinstance(item, str | dict) for item in parsed))
        items = parsed if is_list else [data]
        if self.max_length and len(items) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(items)


@extend_schema_field({"type": "object"})
class Metadata(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        data = _unquoted(data, "{")
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected a JSON object.")
        _check_storable(data, MAX_METADATA_DEPTH)
        try:
            size = len(orjson.dumps(data))
        except TypeError:
            raise serializers.ValidationError("This holds a lone surrogate or an integer past 64 bits.") from None
        if size > MAX_METADATA_BYTES:
            raise serializers.ValidationError(f"This is larger than {MAX_METADATA_BYTES} bytes.")
        return data


def _check_storable(value: Any, depth: int) -> None:
    if depth < 0:
        raise serializers.ValidationError(f"This nests deeper than {MAX_METADATA_DEPTH} levels.")
    if isinstance(value, str) and "\x00" in value:
        raise serializers.ValidationError("This holds a NUL character.")
    if isinstance(value, float) and value - value != 0:
        raise serializers.ValidationError("This holds a number that is not finite.")
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_storable(inner, depth - 1)


@extend_schema_field(OpenApiTypes.BINARY)
class Upload(serializers.FileField):
    """The file of a multipart request. An empty one reaches the action, which can say what it lacks."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, **options)
