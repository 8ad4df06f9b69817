import asyncio
import json
import os
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from mcp import Client, StdioServerParameters

from tests.engram_site.core.installation import ENGRAM, eventually, survivors

NOTE = "Pears ripen in September."
WRITES = {"remember": {"note": NOTE}, "suggest": {"items": [NOTE]}, "save_article": {"title": "Pears", "text": NOTE}}


@pytest.fixture
def bridge():
    """Starts `engram mcp`, to be spoken to line by line."""

    def start(environment, *options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = started.enter_context(subprocess.Popen([ENGRAM, "mcp", *options], env=environment, **pipes))
        started.callback(process.kill)
        return process

    with ExitStack() as started:
        yield start


def send(process, tool, **arguments):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    process.stdin.write(json.dumps(call).encode() + b"\n")
    process.stdin.flush()


def result(process):
    return json.loads(process.stdout.readline())["result"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_works_in_the_repositorys_project_once_it_has_one(ana, bo, repository, mode):
    server = StdioServerParameters(command=str(ENGRAM), args=["mcp"], env=ana.environment, cwd=repository)

    async def scenario():
        async with Client(server, mode=mode) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                assert not reply.is_error, reply.content
                return reply.structured_content

            assert (client.protocol_version >= "2026") == (mode == "auto")
            for tool, arguments in WRITES.items():
                refused = await client.call_tool(tool, arguments)
                assert refused.is_error and "engram project register" in refused.content[0].text
            assert (await call("recall", query=NOTE))["results"] == []
            await call("remember", note="Tea is at four.", project="home")

            ana.run("project", "register")
            [memory] = (await call("remember", note=NOTE))["memories"]
            assert memory["project"] == "orchard"
            assert (await call("recall", query="When do pears ripen?", project="."))["results"][0]["text"] == NOTE
            await call("accept", id=(await call("suggest", items=["Plums ripen in August."]))["id"])
            [grant] = (await call("grant", to="bo", memory=memory["id"]))["grants"]
            assert bo.texts() == {NOTE}
            await call("revoke", id=grant["id"])

    asyncio.run(scenario())
    assert (len(ana.texts()), bo.texts()) == (3, set())


def test_every_request_is_answered_before_it_exits_even_a_bad_one(ana, bridge):
    process = bridge({**os.environ, **ana.environment, "ENGRAM_TOKEN": "wrong"})
    lines = (
        b'{"cut\n\n5\r\n{"jsonrpc":"2.0","method":"notifications/x"}\n{"jsonrpc":"2.0","id":7,"method":"tools/list"}'
    )
    output, _ = process.communicate(lines)
    errors = {reply["error"]["code"]: reply for reply in map(json.loads, output.splitlines())}
    assert process.returncode == 0 and len(output.splitlines()) == 3 and set(errors) == {-32700, -32600, -32603}
    assert errors[-32603]["id"] == 7 and "refused the token" in errors[-32603]["error"]["message"]


def test_it_ends_with_its_client_though_its_input_stays_open(ana):
    client = f"import subprocess; subprocess.run([{str(ENGRAM)!r}, 'mcp', '--patience', '1'])"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", client], env={**os.environ, **ana.environment}, **pipes) as parent:
        send(parent, "whoami")
        assert result(parent)["structuredContent"]["name"] == "ana"
        children = psutil.Process(parent.pid).children()
        parent.kill()
        assert children and eventually(lambda: not survivors(children))


def test_bridges_outlast_a_restart_give_up_on_a_stop_and_start_the_core(core, ana, bridge):
    environment = {**core.environment, "ENGRAM_TOKEN": ana.token}
    patient, impatient = bridge(environment, "--patience", "200"), bridge(environment, "--patience", "0.3")
    for process in (patient, impatient):
        send(process, "whoami")
        assert not result(process)["isError"]

    core.run("stop")
    assert impatient.wait(60) == 1 and b"engram serve" in impatient.stderr.read()
    assert "Engram is not running" in core.refusal("recall", "pears")
    send(patient, "remember", note=NOTE)
    starter = bridge(environment)
    send(starter, "whoami")
    assert result(starter)["structuredContent"]["name"] == "ana"
    assert result(patient)["structuredContent"]["memories"][0]["text"] == NOTE
    assert b"sign-in" not in b"".join(starter.communicate()) and core.ask("status")["running"]
