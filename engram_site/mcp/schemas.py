"""A tool's input schema is its endpoint's, cut down to what helps a model call it."""

from functools import cache
from typing import Any

import mcp_types
from drf_spectacular.generators import SchemaGenerator

from engram_site.mcp.tool import Tool
from engram_site.mcp.tools import TOOLS

_NOISE = {"title", "default", "maxLength", "minLength", "maxItems", "minItems"}


@cache
def describe(name: str) -> mcp_types.Tool:
    tool = TOOLS[name]
    output = tool.result.model_json_schema(mode="serialization")
    return mcp_types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_input_schema(tool),
        output_schema=_inline(output, output.get("$defs", {})),
        annotations=mcp_types.ToolAnnotations(
            read_only_hint=not tool.endpoint.writes,
            destructive_hint=tool.destructive,
            open_world_hint=False,
        ),
    )


@cache
def _openapi() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call,no-any-return]


def _input_schema(tool: Tool) -> dict[str, Any]:
    operation = _openapi()["paths"][f"/api/v1/{tool.endpoint.path}"][tool.endpoint.method.lower()]
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    schema = {"type": "object", "properties": {}, **_inline(body, _openapi()["components"]["schemas"])}
    for parameter in operation.get("parameters", []):
        if parameter["in"] != "header":
            schema["properties"][parameter["name"]] = _inline(parameter["schema"], {})
            if parameter.get("required"):
                schema.setdefault("required", []).append(parameter["name"])
    return schema


def _inline(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        return _inline(definitions[node["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in node:
        # Results leave out what is null.
        return _inline(node["anyOf"][0], definitions)
    schema = {key: value for key, value in node.items() if key not in _NOISE and key != "$defs"}
    if "items" in schema:
        schema["items"] = _inline(schema["items"], definitions)
    if "properties" in schema:
        schema["properties"] = {name: _inline(field, definitions) for name, field in schema["properties"].items()}
    if "required" in schema:
        schema["required"] = list(schema["required"])
    return schema
