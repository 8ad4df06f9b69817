"""The four ways in. Each readies a verb's call, so that only the call itself is timed."""

import re
import subprocess
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import httpx

from benchmarks.core import ENGRAM
from benchmarks.mcp import OLDER
from benchmarks.stage import checked, session, with_fields
from benchmarks.verbs.catalogue import Verb
from benchmarks.verbs.scene import Scene

Call = Callable[[], object]

_BLANK = re.compile(r"{(\w+)}")


class Ways:
    def __init__(self, scene: Scene) -> None:
        self.scene, core = scene, scene.core
        self._api, self._browser = session(core.url), session(core.url)
        link = core.ask("user", "link", scene.user.name, "--org", core.organization)["url"]
        checked(self._browser.get(link))
        checked(self._browser.get("remember"))
        self._browser.headers["X-CSRFToken"] = next(v for name, v in self._browser.cookies.items() if "csrf" in name)

    def ready(self, way: str, verb: Verb) -> Call:
        made = cache(lambda kind: getattr(self.scene, kind)())
        ways = {"REST": self._rest, "MCP": self._mcp, "CLI": self._cli, "Page": self._page}
        return ways[way](verb, partial(_filled, made))

    def _rest(self, verb: Verb, fill: Callable[[Any], Any]) -> Call:
        method, path = fill(verb.route).split()
        options = with_fields(method, fill(verb.fields))
        headers = {"Authorization": f"Bearer {fill(verb.token) or self.scene.user.token}"}
        return lambda: checked(self._api.request(method, f"api/v1/{path}", headers=headers, **options))

    def _mcp(self, verb: Verb, fill: Callable[[Any], Any]) -> Call:
        named = _BLANK.search(verb.route)
        arguments = fill(verb.fields | ({"id": named[0]} if named else {}))
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": verb.tool, "arguments": arguments},
        }
        headers = {
            "Authorization": f"Bearer {self.scene.user.token}",
            "Accept": "application/json, text/event-stream",
            "Mcp-Protocol-Version": OLDER,
        }

        def call() -> None:
            reply = checked(self._api.post("mcp", json=message, headers=headers)).json()
            if "structuredContent" not in reply.get("result", {}):
                raise RuntimeError(f"The tool {verb.tool} answered {reply}")

        return call

    def _cli(self, verb: Verb, fill: Callable[[Any], Any]) -> Call:
        command, scene = [ENGRAM, *fill(verb.command.split())], self.scene
        token = fill(verb.token) or scene.user.token
        environment = {**scene.core.environment, "ENGRAM_URL": scene.url, "ENGRAM_TOKEN": token}
        return lambda: subprocess.check_output(command, env=environment, cwd=scene.folder, stdin=subprocess.DEVNULL)

    def _page(self, verb: Verb, fill: Callable[[Any], Any]) -> Call:
        method, path = fill(verb.page).split()
        options = with_fields(method, fill(verb.fields if verb.form is None else verb.form), encoding="data")

        def call() -> None:
            response: httpx.Response = checked(self._browser.request(method, path, **options))
            if "sign-in" in response.headers.get("Location", ""):
                raise RuntimeError(f"{path} asked to sign in")
            self._browser.cookies.delete("messages")  # Nobody opens the page that would show them.

        return call


def offered(verb: Verb) -> list[str]:
    ways = {"REST": verb.route, "MCP": verb.tool, "CLI": verb.command, "Page": verb.page}
    return [way for way, spelled in ways.items() if spelled]


def _filled(made: Callable[[str], Any], template: Any) -> Any:
    if isinstance(template, dict):
        return {name: _filled(made, value) for name, value in template.items()}
    if isinstance(template, list):
        return [_filled(made, item) for item in template]
    if whole := _BLANK.fullmatch(template):
        return made(whole[1])
    return _BLANK.sub(lambda blank: made(blank[1]), template)
