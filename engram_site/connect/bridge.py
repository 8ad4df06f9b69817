"""`engram mcp`: MCP on standard input and output, for as long as both its client and the core are there."""

import json
import os
import sys
import threading
import time
from typing import Any

from engram_client import Unreachable
from engram_client.encoding import is_loopback
from engram_client.messages import Request

from engram_site.connect.credentials import tool_connection
from engram_site.connect.relay import INTERNAL_ERROR, Message, Relay
from engram_site.core.errors import CoreError

CALLS_AT_ONCE = 16
PARSE_ERROR, INVALID_REQUEST = -32700, -32600
# How long calls under way may take once the client has closed its end.
GRACE = 10
LOOKS_PER_PATIENCE = 15


class Bridge:
    def __init__(self, relay: Relay) -> None:
        self.relay = relay
        self._slots = threading.Semaphore(CALLS_AT_ONCE)
        self._output = threading.Lock()
        self._ended = threading.Event()

    def run(self) -> None:
        """Returns when the client has gone, and raises if the core has."""
        parent, last_seen = os.getppid(), time.monotonic()
        threading.Thread(target=self._read, daemon=True).start()
        # A killed client does not close our input if a sibling inherited the pipe.
        while not self._ended.wait(min(self.relay.patience / LOOKS_PER_PATIENCE, 2)) and os.getppid() == parent:
            if self._core_is_there():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > self.relay.patience:
                raise CoreError("Engram has stopped. Run `engram serve`, then reconnect this MCP server.")

    def _core_is_there(self) -> bool:
        connection = tool_connection(self.relay.tool)
        # A team's server is out of reach whenever a laptop is offline. Calls then fail, and later ones work.
        if is_loopback(connection.url):
            try:
                connection.send(Request("GET", f"{connection.url}/healthz", {}, timeout=2))
            except Unreachable as error:
                return not error.never_sent
        return True

    def _read(self) -> None:
        try:
            # Not sys.stdin: at exit Python would wait for the lock that this thread holds on it.
            with os.fdopen(os.dup(0), "rb") as lines:
                for line in lines:
                    if line.strip():
                        self._slots.acquire()
                        threading.Thread(target=self._handle, args=[line], daemon=True).start()
            deadline = time.monotonic() + GRACE
            for _ in range(CALLS_AT_ONCE):
                self._slots.acquire(timeout=max(deadline - time.monotonic(), 0))
        finally:
            self._ended.set()

    def _handle(self, line: bytes) -> None:
        try:
            if reply := self._reply_to(line):
                with self._output:
                    sys.stdout.write(json.dumps(reply) + "\n")
                    sys.stdout.flush()
        except BrokenPipeError:
            self._ended.set()
        finally:
            self._slots.release()

    def _reply_to(self, line: bytes) -> Message | list[Message] | None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return _error(None, PARSE_ERROR, "This line is not JSON.")
        if isinstance(message, list) and message:  # The revision of March 2025 allowed batches.
            return [reply for reply in map(self._answer, message) if reply]
        return self._answer(message)

    def _answer(self, message: Any) -> Message | None:
        if not isinstance(message, dict) or not isinstance(message.get("method"), str):
            request_id = message.get("id") if isinstance(message, dict) else None
            return _error(request_id, INVALID_REQUEST, "Expected a JSON-RPC request.")
        try:
            return self.relay.answer(message)
        except Exception as error:  # A request with no reply would hang its client.
            return _error(message.get("id"), INTERNAL_ERROR, f"The bridge failed: {type(error).__name__}.")


def _error(request_id: Any, code: int, reason: str) -> Message:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": reason}}
