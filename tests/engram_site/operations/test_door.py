"""Rate limits, metrics and the request log, on the real web application."""

import json
import logging

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient

from accounts import activity
from accounts.secrets import new_secret, organization_of
from engram_site import asgi
from engram_site.logs import JsonFormatter
from engram_site.operations import tallies
from engram_site.operations.door import Door
from engram_site.operations.throttling import Limits
from tests.loopback import loopback_url  # noqa: F401 (a fixture)


@pytest.fixture
def web(loopback_url):  # noqa: F811
    with httpx.Client(base_url=loopback_url, trust_env=False) as client:
        yield client


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def call_tool(web, token, name, arguments=None):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return web.post("/mcp", json=message, headers=bearing(token) | {"Accept": "application/json"})


def test_limits_follow_a_token_over_rest_and_mcp_and_stop_failures_but_no_working_token(web, ana, bo, monkeypatch):
    monkeypatch.setattr(asgi.application, "limits", Limits(requests_per_minute=3, failures_per_minute=4))
    monkeypatch.setattr(activity, "_marked", set())

    def whoami(token):
        return web.get("/api/v1/whoami", headers=bearing(token)).status_code

    assert [whoami(ana.token), call_tool(web, ana.token, "whoami").status_code, whoami(ana.token)] == [200] * 3
    respelled = web.get("/api/v1/whoami", headers={"Authorization": f"bearer   {ana.token}"})
    for refused in (respelled, call_tool(web, ana.token, "whoami")):
        assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
        assert refused.headers["Content-Type"] == "application/problem+json"
        assert 1 <= int(refused.headers["Retry-After"]) <= 20

    dead = new_secret(10**6)
    assert [whoami(dead) for _ in range(3)] == [401, 401, 429]
    assert whoami(bo.token) == 200
    assert [whoami(new_secret(10**6)) for _ in range(3)] == [401, 401, 429]
    assert whoami(bo.token) == 200
    assert activity._marked == {organization_of(ana.token)}


def test_metrics_and_logs_name_routes_and_hold_nothing_that_a_caller_wrote(web, ana, settings, monkeypatch, caplog):
    monkeypatch.setattr(asgi.application, "logs_requests", True)
    caplog.set_level(logging.INFO, "mcp")
    caplog.handler.setFormatter(JsonFormatter())
    tallies._unsaved.clear()
    assert web.get("/metrics").status_code == 404
    settings.ENGRAM_METRICS_TOKEN = "the operator's"
    assert {web.get("/metrics", headers=given).status_code for given in ({}, bearing(ana.token))} == {401}

    web.get("/api/v1/memories/marzipan", headers=bearing(ana.token))
    tallies.save_tallies()  # As if by another process.
    web.get("/api/v1/memories/other-marzipan", headers=bearing(ana.token))
    web.request("PROPFIND", "/marzipan")
    call_tool(web, ana.token, "remember", {"note": "The safe is behind the marzipan."})
    call_tool(web, ana.token, "marzipan")
    call_tool(web, ana.token, "recall", "marzipan")
    scraped = web.get("/metrics", headers=bearing("the operator's")).text

    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(scraped)
        for sample in family.samples
    }
    assert samples["engram_requests_total", "GET", "/api/v1/memories/<str:id>", "404"] == 2
    assert samples["engram_request_seconds_count", "/api/v1/memories/<str:id>"] == 2
    assert samples["engram_requests_total", "POST", "/mcp remember", "200"] == 1
    assert samples["engram_requests_total", "other", "none", "404"] == 1
    assert samples["engram_broker_up",] == 1
    assert "/mcp remember" in {json.loads(line).get("route") for line in caplog.text.splitlines()}
    assert "marzipan" not in scraped + caplog.text


@pytest.mark.parametrize(
    ("proxies", "seen"),
    [([], "http 10.0.0.7"), (["10.1.0.0/16"], "http 10.0.0.7"), (["10.0.0.0/16"], "https 203.0.113.9")],
)
def test_forwarded_headers_are_believed_only_from_the_named_proxies(proxies, seen):
    async def echo(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": f"{scope['scheme']} {scope['client'][0]}".encode()})

    client = TestClient(asgi.behind_proxies(Door(echo), proxies), client=("10.0.0.7", 1))
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.9", "X-Forwarded-Proto": "https"}

    assert client.get("/", headers=forwarded).text == seen


def test_each_way_in_refuses_what_is_too_large_or_too_deep(web, ana):
    headers = bearing(ana.token) | {"Content-Type": "application/json", "Accept": "application/json"}

    def deep(levels):
        return '{"a":' * levels + "1" + "}" * levels

    def over_mcp(arguments):
        return '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"remember","arguments":%s}}' % arguments  # noqa: UP031

    for path in ("/api/v1/remember", "/mcp", "/sign-in", "/register"):
        assert web.post(path, content=b" " * (10 * 2**20 + 1), headers=headers).status_code == 413, path
    for levels in (17, 900, 2000):
        arguments = f'{{"note": "Deep.", "metadata": {deep(levels)}}}'
        assert web.post("/api/v1/remember", content=arguments, headers=headers).status_code == 400
        reply = web.post("/mcp", content=over_mcp(arguments), headers=headers)
        assert reply.status_code == 400 or reply.json()["result"]["isError"], levels
        assert web.post("/register", content=deep(levels), headers=headers).status_code == 400
    assert web.get("/api/v1/memories?" + "tags=a&" * 1001, headers=headers).status_code == 400
    assert [web.get("/healthz", headers={"Pad": "x" * size}).status_code for size in (65_000, 66_000)] == [200, 431]
    assert web.get("/healthz", headers={"Pad": "x" * 66_000}).json()["code"] == "too_large"
    assert ana.reads() == set()
