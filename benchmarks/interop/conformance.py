"""Runs the scenarios that apply to a server of tools alone, and reads their checks."""

import json
import re
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.client import Client, Json
from benchmarks.core import Core

SUITE = ["node", "node_modules/@modelcontextprotocol/conformance/dist/index.js"]
# The others call fixture tools by name, or need sessions, resources, prompts, logging, completion or an extension.
SCENARIOS = {
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": ["server-stateless", "tools-list", "caching", "http-header-validation", "dns-rebinding-protection"],
}


def server_checks(core: Core, user: Client, folder: Path) -> Iterator[tuple[str, list[Json]]]:
    environment = {**core.environment, "ENGRAM_URL": core.url, "ENGRAM_TOKEN": user.token}
    with subprocess.Popen(["node", "proxy.mjs"], cwd=folder, env=environment, stdout=subprocess.PIPE) as proxy:
        try:
            assert proxy.stdout
            url = f"http://127.0.0.1:{int(proxy.stdout.readline())}/mcp"
            for revision, scenarios in SCENARIOS.items():
                for scenario in scenarios:
                    results = folder / f"{scenario}-{revision}"
                    options = ["--url", url, "--scenario", scenario, "--spec-version", revision, "-o", str(results)]
                    subprocess.run([*SUITE, "server", *options], cwd=folder, capture_output=True, check=False)
                    yield f"{scenario}, {revision}", _checks_in(results)
        finally:
            proxy.terminate()


def authorization_checks(core: Core, user: Client, folder: Path) -> list[Json]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    results = folder / "authorization"
    with httpx.Client(base_url=core.url, follow_redirects=True, trust_env=False, timeout=60) as browser:
        details = {"redirect_uris": [f"http://127.0.0.1:{port}/callback"], "token_endpoint_auth_method": "none"}
        client_id = browser.post("/register", json=details).json()["client_id"]
        browser.get(core.ask("user", "link", user.name, "--org", core.organization)["url"])
        options = ["--url", core.url, "--client-id", client_id, "--resource", f"{core.url}/mcp", "--port", str(port)]
        command = [*SUITE, "authorization", *options, "-o", str(results)]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as suite:
            for line in suite.stdout or ():
                if line.startswith(f"{core.url}/authorize?"):
                    _allow(browser, line.strip())
    return _checks_in(results)


def _allow(browser: httpx.Client, url: str) -> None:
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]+)"', browser.get(url).text))
    browser.post("/consent", data=hidden | {"decision": "allow", "abilities": "recall"}).raise_for_status()


def _checks_in(results: Path) -> list[Json]:
    checks = [check for file in results.rglob("checks.json") for check in json.loads(file.read_text())]
    if not checks:
        raise RuntimeError(f"The suite reported nothing for {results.name}. It needs Node 22 or later.")
    return checks
