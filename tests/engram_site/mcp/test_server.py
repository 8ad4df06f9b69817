"""The official MCP client against the real application, over HTTP."""

import json
import time
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from django.db import connection
from jsonschema import Draft202012Validator, ValidationError
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from accounts import tokens
from accounts.sql import insert
from engram_site.mcp.schemas import result_schema
from engram_site.mcp.tools import TOOLS
from tests.loopback import loopback_url  # noqa: F401

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
CALL_WHOAMI = LIST_TOOLS | {"method": "tools/call", "params": {"name": "whoami"}}


class Session:
    """A strict client: it checks each result against the tool's output schema, formats included."""

    def __init__(self, client, tools):
        self.client, self.tools = client, {tool.name: tool for tool in tools}

    async def call(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        validate(result.structured_content, self.tools[tool].output_schema)
        validate(result.structured_content, result_schema(TOOLS[tool]))
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refusal(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def recall(self, query):
        return {hit["text"] for hit in (await self.call("recall", query=query))["results"]}


def validate(instance, schema):
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(instance)


@pytest.fixture
def url(loopback_url):  # noqa: F811
    return f"{loopback_url}/mcp"


@pytest.fixture
def connect(url):
    @asynccontextmanager
    async def session(token, mode="auto", headers=None):
        headers = {"Authorization": f"Bearer {token}", **(headers or {})}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            yield Session(client, (await client.list_tools()).tools)

    return session


def post(url, message=LIST_TOOLS, **headers):
    headers = {"Accept": "application/json, text/event-stream", **headers}
    return httpx2.post(url, json=message, headers=headers, trust_env=False, timeout=60)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_remembers_shares_hands_off_and_delegates(connect, ana, bo, mode):
    fact = "Invoices are numbered without gaps."

    async def story():
        async with connect(ana.token, mode) as owner, connect(bo.token, mode) as other:
            assert (owner.client.protocol_version >= "2026") == (mode == "auto")
            kept = await owner.call("remember", note=fact, project="shop")
            memory = kept["memories"][0]["id"]
            assert (await owner.recall("invoices"), await other.recall("invoices")) == ({fact}, set())

            [grant] = (await owner.call("grant", to=["bo"], project="shop"))["grants"]
            assert await other.recall("invoices") == {fact}
            await owner.call("revoke", id=grant["id"])
            assert await other.recall("invoices") == set()

            recap = await other.call("suggest", to="ana", items=[{"note": "Refunds take five days."}])
            await owner.call("accept", id=recap["id"])
            assert await owner.recall("refunds") == {"Refunds take five days."}

            handoff = await owner.call("hand_off", to="bo", memories=[memory])
            assert await other.recall("invoices") == {fact}
            await owner.call("revoke", id=handoff["id"])
            assert await other.recall("invoices") == set()

            await owner.call("remember", note="Invoices go out on Fridays.", project="shop")
            task = await owner.call("delegate_task", name="Audit", memories=[memory])
        async with connect(task["token"], mode) as sub_agent:
            assert await sub_agent.recall("invoices") == {fact}

    anyio.run(story)


def test_the_strict_client_does_check_times():
    with pytest.raises(ValidationError):
        validate("2031-03-04 10:00", {"type": "string", "format": "date-time"})


def test_a_loose_client_may_send_a_list_as_a_string_and_is_told_of_a_misspelling(connect, ana):
    async def story():
        async with connect(ana.token, headers={"Engram-Project": "shop"}) as session:
            await session.call("remember", note="Use uv.", tags='["tools", "python"]')
            return await session.refusal("recall", query="uv", projcet="shop")

    assert "projcet" in anyio.run(story)
    [memory] = ana.get("memories")["results"]
    assert (memory["tags"], memory["project"]) == (["tools", "python"], "shop")


def test_a_token_is_offered_only_the_tools_that_it_may_use(connect, ana):
    reader = ana.with_token(abilities=["recall"])

    async def story():
        async with connect(ana.token) as full, connect(reader.token) as limited:
            for tool in full.tools.values():
                Draft202012Validator.check_schema(tool.input_schema)
                Draft202012Validator.check_schema(tool.output_schema)
            assert set(full.tools) == set(TOOLS)
            assert {"recall", "whoami"} <= set(limited.tools)
            assert not {"remember", "grant", "revoke", "hand_off", "delegate_task"} & set(limited.tools)
            assert "missing_ability" in await limited.refusal("remember", note="Use uv.")

    anyio.run(story)
    assert ana.reads() == set()


def test_a_request_needs_a_valid_token_and_no_foreign_origin(url, ana):
    bearer = {"Authorization": f"Bearer {ana.token}"}
    unknown = f"Bearer {ana.token[:-8]}00000000"
    for message in (LIST_TOOLS, CALL_WHOAMI, CALL_WHOAMI | {"params": 7}, [], LIST_TOOLS | {"method": "ping"}):
        for refused in (post(url, message), post(url, message, Authorization=unknown)):
            assert (refused.status_code, refused.json()["code"]) == (401, "unauthenticated")
            assert "resource_metadata=" in refused.headers["WWW-Authenticate"]

    assert post(url, **bearer, Origin="https://pages.example").json()["code"] == "foreign_origin"
    assert post(url, **bearer, Origin=url.removesuffix("/mcp")).json()["result"]["tools"]


def test_an_unknown_tool_is_a_protocol_error(url, ana):
    call = CALL_WHOAMI | {"params": {"name": "forget"}}
    assert post(url, call, Authorization=f"Bearer {ana.token}").json()["error"]["code"] == -32602
    assert post(url, call).status_code == 401


def test_every_other_tool_gives_what_its_schema_says(connect, ana):
    async def story():
        async with connect(ana.token) as session:
            call = session.call
            old = (await call("remember", note="The shop runs on port 5432."))["memories"][0]["id"]
            new = (await call("correct", id=old, note="The shop runs on port 6543."))["memories"][0]["id"]
            assert len((await call("history", id=new))["versions"]) == 2
            assert (await call("check", claim="The shop runs on port 6543."))["verdict"] == "supported"
            assert "6543" in (await call("brief", task="Which port does the shop run on?"))["text"]
            assert (await call("ask", question="Which port does the shop run on?"))["citations"][0]["id"] == new
            seen = await call("observe", context="seen", messages=[{"role": "user", "text": "I always use tabs."}])
            assert seen["visible_to"] == ["ana"]
            await call("feedback", id=new, signal="positive")
            assert (await call("retire", id=new))["status"] == "retired"
            await call("reflect", context="chat", recap=["We chose Postgres."])
            await call("record_conversation", context="chat", messages=[{"speaker": "Ana", "text": "Hello."}])
            await call("suggest", items=["Use uv."])
            await call("reject", id=(await call("inbox"))["results"][0]["id"])
            saved = await call("save_article", title="Ports", text="All about ports.")
            assert (await call("read_article", id=saved["id"]))["text"] == "All about ports."

    anyio.run(story)


def test_a_write_whose_derivation_has_to_wait_gives_its_source(connect, ana, monkeypatch):
    monkeypatch.setattr("actions.keeping.keep_sources", lambda actor, sources: insert(sources))

    async def story():
        async with connect(ana.token) as session:
            return await session.call("remember", note="Use uv.")

    kept = anyio.run(story)
    assert (kept["status"], kept["visible_to"]) == ("pending", ["ana"])
    assert ana.get(f"sources/{kept['id']}")["status"] == "pending"


def test_the_whole_list_is_short_private_and_annotated(url, admin):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    routing = {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}

    reply = post(url, LIST_TOOLS | {"params": {"_meta": meta}}, Authorization=f"Bearer {admin.token}", **routing)

    listed = reply.json()["result"]
    assert len(reply.text) < 16_000
    assert listed["cacheScope"] == "private"
    assert {tool["name"] for tool in listed["tools"]} == set(TOOLS)
    for tool in listed["tools"]:
        endpoint = TOOLS[tool["name"]].endpoint
        assert tool["inputSchema"]["properties"].keys() - {"id"} == endpoint.serializer().fields.keys() - {"id"}
        assert tool["annotations"]["readOnlyHint"] != endpoint.writes


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_call_looks_its_token_up_once(connect, ana, monkeypatch, mode):
    looked_up, look_up = [], tokens._look_up

    async def story():
        async with connect(ana.token, mode) as session:
            monkeypatch.setattr(tokens, "_look_up", lambda *given: looked_up.append(1) or look_up(*given))
            await session.recall("invoices")

    anyio.run(story)
    assert len(looked_up) == 1


def test_a_service_token_acts_as_the_subject_that_it_names(url, connect, ana):
    token = ana.post("tokens", label="chatbot", service=True)["token"]

    async def story():
        async with connect(token, headers={"Engram-Subject": "u1"}) as one:
            await one.call("remember", note="I drink tea.")
            assert not {"grant", "hand_off", "delegate_task", "propose_note"} & set(one.tools)
            async with connect(token, headers={"Engram-Subject": "u2"}) as two:
                assert (await one.recall("tea"), await two.recall("tea")) == ({"I drink tea."}, set())

    anyio.run(story)
    for message in (LIST_TOOLS, CALL_WHOAMI):
        assert post(url, message, Authorization=f"Bearer {token}").status_code == 400
        assert post(url, message, Authorization=f"Bearer {ana.token}", **{"Engram-Subject": "u1"}).status_code == 400


def test_calls_hand_their_connections_back_to_the_pool(connect, ana):
    def in_use():
        stats = connection.pool.get_stats()
        return stats["pool_size"] - stats["pool_available"]

    async def story():
        async with connect(ana.token) as session, anyio.create_task_group() as calls:
            for _ in range(connection.pool.max_size):
                calls.start_soon(session.call, "whoami")
                calls.start_soon(session.refusal, "recall")

    before = in_use()
    anyio.run(story)
    # The pool counts a connection that it is still opening as in use.
    assert wait_until(lambda: in_use() <= before)


def wait_until(condition):
    return any(condition() or time.sleep(0.05) for _ in range(200))
