"""Replies in the OpenAPI description, where classes that share a name, as each `Status` does, each need their own."""

import re
from typing import Any

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.plumbing import ResolvedComponent
from pydantic.json_schema import CoreModeRef, DefsRef, GenerateJsonSchema

# By a component's name, the dotted path of the class that has it.
_holders: dict[str, str] = {}


def _component_name(path: str) -> str:
    """`Source.Status` is SourceStatus. The second class to want a name has its module's put before it."""
    parts = re.findall(r"\w+", re.sub(r":\d+", "", path))
    name = "".join(part for part in parts if part[0].isupper())
    if _holders.setdefault(name, ".".join(parts)) == ".".join(parts):
        return name
    return "".join(part[0].upper() + part[1:] for part in parts)


class _UniqueNames(GenerateJsonSchema):
    def get_defs_ref(self, core_mode_ref: CoreModeRef) -> DefsRef:
        name = DefsRef(_component_name(core_mode_ref[0]))
        self._prioritized_defsref_choices[name] = [name]
        return name


class ReplyExtension(PydanticExtension):  # type: ignore[no-untyped-call]
    priority = 1

    def get_name(self, auto_schema: Any, direction: Any) -> str:
        super().get_name(auto_schema, direction)  # type: ignore[no-untyped-call]  # Lets a reply also be part of one.
        return _component_name(f"{self.target.__module__}.{self.target.__qualname__}")

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.model_json_schema(
            ref_template="#/components/schemas/{model}", schema_generator=_UniqueNames, mode="serialization"
        )
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return schema
