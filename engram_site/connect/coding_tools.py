"""Where each coding tool keeps its settings, and what Engram adds there.

Only files in the user's home are touched, and no token goes in them: an entry names the tool, and the bridge and the
hooks find its token under ENGRAM_HOME.
"""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from engram_site.connect.config_files import Clash, Edit
from engram_site.connect.hooks import EVENTS
from engram_site.connect.launching import program
from engram_site.core.home import Home

SERVER = "engram"
NAMES = ("claude-code", "claude-desktop", "cursor", "codex")
HOOK_SECONDS = 10
_OUR_HOOK = re.compile(r"engram'? hook \w+ --tool claude-code$")


@dataclass(frozen=True)
class CodingTool:
    name: str
    # It exists once the tool has run.
    folder: Path
    servers_file: Path
    servers_key: str = "mcpServers"
    arguments: tuple[str, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    hooks_file: Path | None = None

    def connecting(self) -> list[Edit]:
        entry = {**self.settings, "command": program(), "args": ["mcp", "--tool", self.name, *self.arguments]}
        entry |= {"env": _environment()} if _environment() else {}
        described = f"set {self.servers_key}.{SERVER} to {json.dumps(entry)}"
        edits = [Edit(self.servers_file, partial(self._set_server, entry), described)]
        if self.hooks_file:
            described = f"run `{_hook_command('EVENT')}` on {', '.join(EVENTS)}"
            edits.append(Edit(self.hooks_file, _add_hooks, described))
        return edits

    def disconnecting(self) -> list[Edit]:
        edits = [Edit(self.servers_file, self._remove_server, f"remove {self.servers_key}.{SERVER}")]
        return [*edits, Edit(self.hooks_file, _remove_hooks, "remove Engram's hooks")] if self.hooks_file else edits

    def _set_server(self, entry: dict[str, Any], document: Any) -> None:
        if self.servers_key not in document:
            document[self.servers_key] = {SERVER: entry}
            return
        servers = _table(document, self.servers_key)
        if SERVER not in servers:
            servers[SERVER] = entry
        elif not self._is_ours(servers[SERVER]):
            raise Clash(f"it has another server called '{SERVER}'. Rename or remove that one first.")
        else:
            _merge(servers[SERVER], entry)

    def _remove_server(self, document: Any) -> None:
        servers = _table(document, self.servers_key)
        if self._is_ours(servers.get(SERVER)):
            del servers[SERVER]
            if not servers:
                del document[self.servers_key]

    def _is_ours(self, entry: Any) -> bool:
        arguments = entry.get("args") if isinstance(entry, Mapping) else None
        return isinstance(arguments, list) and list(arguments)[:3] == ["mcp", "--tool", self.name]


def coding_tools() -> dict[str, CodingTool]:
    home = Path.home()
    claude = _folder("CLAUDE_CONFIG_DIR", home / ".claude")
    codex = _folder("CODEX_HOME", home / ".codex")
    on_mac = sys.platform == "darwin"
    desktop = (
        home / "Library/Application Support" if on_mac else _folder("XDG_CONFIG_HOME", home / ".config")
    ) / "Claude"
    stdio = {"type": "stdio"}
    tools = [
        CodingTool(
            "claude-code",
            claude,
            _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
            settings=stdio,
            hooks_file=claude / "settings.json",
        ),
        # It works in no repository, and starts its servers in no particular folder.
        CodingTool("claude-desktop", desktop, desktop / "claude_desktop_config.json", arguments=("--folder", "/")),
        # It starts them in the home folder, and fills in this variable.
        CodingTool(
            "cursor",
            home / ".cursor",
            home / ".cursor/mcp.json",
            arguments=("--folder", "${workspaceFolder}"),
            settings=stdio,
        ),
        # Its default of ten seconds is too short for a bridge that has to start the core.
        CodingTool("codex", codex, codex / "config.toml", "mcp_servers", settings={"startup_timeout_sec": 60}),
    ]
    return {tool.name: tool for tool in tools}


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def _environment() -> dict[str, str]:
    """Editors do not pass their shell's variables on."""
    return {"ENGRAM_HOME": str(Home.current().path)} if os.environ.get("ENGRAM_HOME") else {}


def _table(document: Any, key: str) -> Any:
    table = document.get(key, {})
    if not isinstance(table, Mapping):
        raise Clash(f"its '{key}' is not a table of names.")
    return table


def _merge(present: Any, entry: Mapping[str, Any]) -> None:
    """What the user has added to our entry stays."""
    for name, value in entry.items():
        if isinstance(value, Mapping) and isinstance(present.get(name), Mapping):
            _merge(present[name], value)
        elif present.get(name) != value:
            present[name] = value


def _hook_command(event: str) -> str:
    variables = [f"{name}={shlex.quote(value)}" for name, value in _environment().items()]
    return " ".join([*variables, shlex.quote(program()), "hook", event, "--tool", "claude-code"])


def _add_hooks(settings: dict[str, Any]) -> None:
    hooks = settings["hooks"] = _table(settings, "hooks")
    for event in EVENTS:
        groups = hooks[event] = _groups(hooks, event)
        ours = [handler for group in groups for handler in group.get("hooks", []) if _is_our_hook(handler)]
        for handler in ours:
            handler["command"] = _hook_command(event)
        if not ours:
            groups.append({"hooks": [{"type": "command", "command": _hook_command(event), "timeout": HOOK_SECONDS}]})


def _remove_hooks(settings: dict[str, Any]) -> None:
    hooks = _table(settings, "hooks")
    for event in EVENTS:
        for group in list(_groups(hooks, event)):
            if any(map(_is_our_hook, group.get("hooks", []))):
                group["hooks"] = [handler for handler in group["hooks"] if not _is_our_hook(handler)]
                if not group["hooks"]:
                    hooks[event].remove(group)
                if not hooks[event]:
                    del hooks[event]
                if not hooks:
                    del settings["hooks"]


def _groups(hooks: Mapping[str, Any], event: str) -> list[Any]:
    groups = hooks.get(event, [])
    if not isinstance(groups, list) or not all(
        isinstance(g, dict) and isinstance(g.get("hooks", []), list) for g in groups
    ):
        raise Clash(f"its hooks for {event} are not in the form that Claude Code documents.")
    return groups


def _is_our_hook(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(_OUR_HOOK.search(str(handler.get("command"))))
