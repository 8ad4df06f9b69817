import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest

from engram_site.connect.coding_tools import coding_tools
from engram_site.connect.credentials import load, tool_file

OTHER = {"other": {"command": "npx", "env": {"KEY": "their-secret-é"}}}
THEIR_HOOKS = {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "say hello"}]}]}
CODEX = '# Mine.\nmodel = "x"  # the good one\n\n[mcp_servers.other]\ncommand = "npx"\n\n[tui]\ntheme = "dark"\n'


@pytest.fixture
def tools():
    """All four are installed, with settings saved in several styles."""
    tools = coding_tools()
    texts = {
        tools["claude-code"].servers_file: json.dumps({"n": 3, "mcpServers": OTHER}, indent=2, ensure_ascii=False),
        tools["claude-code"].hooks_file: json.dumps({"hooks": THEIR_HOOKS, "model": "x"}, indent=4) + "\n",
        tools["cursor"].servers_file: "\ufeff" + json.dumps({"a": 1}, indent="\t").replace("\n", "\r\n"),
        tools["codex"].servers_file: CODEX,
    }
    for tool in tools.values():
        assert tool.folder.is_relative_to(Path.cwd().parent)
        tool.folder.mkdir(parents=True)
    for file, text in texts.items():
        file.write_bytes(text.encode())
    return tools


def settings():
    files = (file for file in Path.home().rglob("*") if file.is_file() and ".engram" not in file.parts)
    return {file: (file.read_bytes(), file.stat().st_mode) for file in files}


def test_setup_adds_only_its_own_entries_and_undo_gives_back_the_same_bytes(ana, tools):
    before = settings()
    plan = ana.run("setup", "--dry-run")
    assert all(str(tool.servers_file) in plan for tool in tools.values()) and "their-secret" not in plan
    assert "--yes" in ana.refusal("setup") and settings() == before

    ana.run("setup", "--yes")
    connected = settings()
    assert ana.ask("setup", "--yes")["changes"] == [] and settings() == connected
    assert json.loads(tools["claude-code"].servers_file.read_text())["mcpServers"]["other"] == OTHER["other"]
    assert tomllib.loads(tools["codex"].servers_file.read_text())["mcp_servers"]["engram"]["args"][0] == "mcp"
    issued = {token["label"]: token["abilities"] for token in ana.api.tokens() if token["label"] != "operator"}
    assert issued == {name: ["recall", "write"] for name in tools} and len(list(ana.api.tokens())) == 5
    for name in tools:
        assert not any(load(tool_file(name)).token.encode() in text for text, _ in connected.values())
        assert tool_file(name).stat().st_mode & 0o077 == 0

    ana.run("setup", "--undo", "--yes")
    assert settings() == before
    assert [token["label"] for token in ana.api.tokens()] == ["operator"]


def test_what_setup_wrote_runs_with_the_tools_own_token(ana, repository):
    ana.run("setup", "claude-code", "--yes", "--can", "share")
    ana.api.remember("Never prune in spring.", project="orchard")
    tool, bare = coding_tools()["claude-code"], {"HOME": os.devnull, "ENGRAM_TOKEN": ana.token}
    assert list(repository.iterdir()) == [repository / ".git"]

    server = json.loads(tool.servers_file.read_text())["mcpServers"]["engram"]
    call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "whoami"}})
    output = subprocess.check_output(
        [server["command"], *server["args"]], input=call.encode(), env=bare | server["env"]
    )
    assert json.loads(output)["result"]["structuredContent"]["abilities"] == ["recall", "share", "write"]

    [handler] = json.loads(tool.hooks_file.read_text())["hooks"]["SessionStart"][0]["hooks"]
    event = json.dumps({"session_id": "s", "cwd": str(repository)}).encode()
    assert b"Never prune" in subprocess.check_output(handler["command"], shell=True, input=event, env=bare)


def test_undo_keeps_what_was_added_since_and_a_linked_file_stays_linked(ana, tools, tmp_path):
    file = tools["claude-code"].hooks_file
    file.symlink_to(file.rename(tmp_path / "dotfile.json"))
    ana.run("setup", "claude-code")
    edited = json.loads(file.read_text())
    edited["hooks"]["SessionEnd"][0]["hooks"].append(theirs := {"type": "command", "command": "say bye"})
    file.write_text(json.dumps(edited))
    ana.run("setup", "claude-code", "--undo")
    assert file.is_symlink()
    assert json.loads(file.read_text())["hooks"] == {**THEIR_HOOKS, "SessionEnd": [{"hooks": [theirs]}]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cursor", '{\n  // a comment\n  "mcpServers": {}\n}'),
        ("cursor", '{"mcpServers": []}'),
        ("cursor", '{"mcpServers": {"engram": {"command": "someone-elses"}}}'),
        ("codex", "[unclosed"),
        ("codex", 'mcp_servers.a.command = "b"\nmodel = "x"\n'),
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(ana, tools, name, text):
    tools[name].servers_file.write_text(text)
    before = settings()
    assert str(tools[name].servers_file) in ana.refusal("setup", "--yes")
    assert settings() == before and len(list(ana.api.tokens())) == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "x"',
        'mcp_servers = { a = { command = "b" } }',
        '[mcp_servers.a]\ncommand = "b"\n[tui]\n[mcp_servers.c]\ncommand = "d"\n',
    ],
)
def test_codex_settings_in_any_layout_keep_their_meaning(tools, text):
    codex = tools["codex"]
    codex.servers_file.write_text(text)
    codex.connecting()[0].apply()
    assert tomllib.loads(codex.servers_file.read_text())["mcp_servers"]["engram"]["startup_timeout_sec"] == 60
    codex.disconnecting()[0].apply()
    assert tomllib.loads(codex.servers_file.read_text() if text else "") == tomllib.loads(text)
