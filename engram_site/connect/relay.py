"""Carries one MCP message to the server's /mcp, in the project of a folder. The server keeps no sessions."""

import json
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from engram_client import Engram, EngramError, Problem, Unreachable
from engram_client.errors import problem_in
from engram_client.messages import Request

from engram_site.connect.credentials import Connection, tool_connection
from engram_site.connect.places import Unregistered, is_path, named_project, working_project
from engram_site.core.errors import CoreError

Message = dict[str, Any]

REQUEST_TIMEOUT = 300
INTERNAL_ERROR = -32603
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


class Relay:
    def __init__(self, tool: str | None, folder: Path, project: str | None, patience: float) -> None:
        self.tool, self.folder, self.project, self.patience = tool, folder, project, patience
        # What a client from before 2026 agreed on in `initialize`.
        self.version = ""

    def answer(self, message: Message) -> Message | None:
        """The reply to a request, whatever goes wrong; None for a notification."""
        try:
            reply = self._deliver(message)
        except CoreError as error:
            reply = _failure(message, str(error))
        return reply if "id" in message else None

    def _deliver(self, message: Message) -> Message | None:
        deadline = time.monotonic() + self.patience
        while True:
            # Read anew each time: a core that restarts may have another port.
            connection = tool_connection(self.tool)
            try:
                return self._attempt(connection, message)
            except EngramError as error:
                if not _changed_nothing(error) or time.monotonic() > deadline:
                    raise CoreError(connection.explain(error)) from error
            time.sleep(0.2)

    def _attempt(self, connection: Connection, message: Message) -> Message | None:
        project = None
        if message["method"] == "tools/call":
            with connection.client(retries=0) as engram:
                try:
                    project = self._place(engram, connection, message)
                except Unreachable as error:
                    raise Unreachable(str(error), never_sent=True) from error
        reply = self._post(connection, message, project)
        if reply and message["method"] == "initialize":
            self.version = _part(reply, "result").get("protocolVersion", "")
        return reply

    def _place(self, engram: Engram, connection: Connection, call: Message) -> str | None:
        """The session's project for this call. It is looked up every time, so registering needs no restart."""
        arguments = _part(call, "params", "arguments")
        named = str(arguments.get("project") or "").strip()
        if is_path(named):
            arguments["project"] = named_project(engram, named, self.folder)
        if self.project:
            return named_project(engram, self.project, self.folder)
        try:
            has_place = named or arguments.get("supersedes")
            return working_project(engram, self.folder, str(arguments.get("context") or ""), writing=not has_place)
        except Unregistered:
            if self._keeps_something(connection, call):
                raise
            return None

    def _keeps_something(self, connection: Connection, call: Message) -> bool:
        """Asked of the server, so that a tool which this bridge has never heard of is covered too."""
        params = _part(call, "params")
        asking = {**call, "method": "tools/list", "params": {"_meta": _part(params, "_meta")}}
        for tool in _part(self._post(connection, asking, None) or {}, "result").get("tools", []):
            if tool["name"] == params.get("name"):
                # A call that names an id, or grants, acts on something that already has a place.
                on_existing = _part(params, "arguments").get("id") or tool["name"] == "grant"
                takes_project = "project" in _part(tool, "inputSchema", "properties")
                return takes_project and not on_existing and not _part(tool, "annotations").get("readOnlyHint")
        return True

    def _post(self, connection: Connection, message: Message, project: str | None) -> Message | None:
        routing = {
            "Mcp-Protocol-Version": _part(message, "params", "_meta").get(_VERSION_KEY) or self.version,
            "Mcp-Method": message["method"],
            "Mcp-Name": _part(message, "params").get("name"),
        }
        headers: dict[str, str | bytes] = {
            "Authorization": f"Bearer {connection.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            **{name: quote(str(value), errors="replace") for name, value in routing.items() if value},
            **({"Engram-Project": project.encode()} if project else {}),
        }
        request = Request("POST", f"{connection.url}/mcp", headers, REQUEST_TIMEOUT, json.dumps(message).encode())
        response = connection.send(request)
        if response.status == 202:
            return None
        try:
            reply = json.loads(response.body)
        except ValueError:
            reply = None
        if not isinstance(reply, dict) or "jsonrpc" not in reply:
            raise problem_in(response)
        # The server cannot name the request when it could not read it.
        return {**reply, "id": message.get("id")}


def _changed_nothing(error: EngramError) -> bool:
    """MCP has no idempotency keys, so only then is it safe to send a call again."""
    return error.never_sent if isinstance(error, Unreachable) else isinstance(error, Problem) and error.status == 503


def _failure(request: Message, reason: str) -> Message:
    reply = {"jsonrpc": "2.0", "id": request.get("id")}
    if request["method"] != "tools/call":
        return {**reply, "error": {"code": INTERNAL_ERROR, "message": reason}}
    # As a tool's result it reaches the model, which can tell its user what to run.
    content = [{"type": "text", "text": reason}]
    return {**reply, "result": {"content": content, "isError": True, "resultType": "complete"}}


def _part(message: Message, *path: str) -> Message:
    for name in path:
        message = inner if isinstance(inner := message.get(name), dict) else {}
    return message
