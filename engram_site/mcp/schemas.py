"""A tool's schemas are its endpoint's and its result's, cut down: the list of tools is paid for in every prompt."""

from functools import cache
from typing import Any

import mcp_types
from drf_spectacular.generators import SchemaGenerator

from engram_site.mcp.tool import Tool
from engram_site.mcp.tools import TOOLS

# The server checks bounds and says which one failed. Its instructions and the tools' descriptions explain arguments.
_KEPT = ("type", "enum", "format", "properties", "items", "required")


@cache
def describe(name: str) -> mcp_types.Tool:
    tool = TOOLS[name]
    return mcp_types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_input_schema(tool),
        output_schema=result_schema(tool) if tool.spelled_out else _outline(result_schema(tool)),
        annotations=_annotations(tool),
    )


def _annotations(tool: Tool) -> mcp_types.ToolAnnotations:
    destructive = tool.destructive if tool.endpoint.writes else None
    return mcp_types.ToolAnnotations(
        read_only_hint=not tool.endpoint.writes, destructive_hint=destructive, open_world_hint=False
    )


def result_schema(tool: Tool) -> dict[str, Any]:
    schema = tool.result.model_json_schema(mode="serialization")
    return _inline(schema, schema.get("$defs", {}))


def _outline(schema: dict[str, Any]) -> dict[str, Any]:
    """The fields of a result, without those of what it lists."""
    fields = schema["properties"]
    return {"type": "object", "properties": {name: {"type": field["type"]} for name, field in fields.items()}}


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
    _drop_overrides(schema["properties"])
    return schema


def _drop_overrides(arguments: dict[str, Any]) -> None:
    """An item may override an argument of the whole call, which need not be described twice."""
    for item in (argument["items"] for argument in arguments.values() if "properties" in argument.get("items", {})):
        for name in (item["properties"].keys() & arguments.keys()) - set(item.get("required", ())):
            del item["properties"][name]


def _inline(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in node:
        return _inline(definitions[node["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in node:
        # Results leave out what is null.
        return _inline(node["anyOf"][0], definitions)
    schema = {key: value for key, value in node.items() if key in _KEPT}
    if "items" in schema:
        schema["items"] = _inline(schema["items"], definitions)
    if "properties" in schema:
        schema["properties"] = {name: _inline(field, definitions) for name, field in schema["properties"].items()}
    if "required" in schema:
        schema["required"] = list(schema["required"])
    return schema
