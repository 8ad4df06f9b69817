import asyncio
import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from engram_client import (
    AsyncEngram,
    Conflict,
    Engram,
    Invalid,
    NotFound,
    Problem,
    Unauthenticated,
    Unreachable,
    session,
)
from engram_client.direct import Direct
from engram_client.messages import Response


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(session, "FIRST_PAUSE", 0.001)


class LosesFirstReply(Direct):
    lost = False

    def send(self, request):
        response = super().send(request)
        if not self.lost:
            self.lost = True
            raise Unreachable("The connection dropped.")
        return response


@pytest.fixture
def stand_in():
    """A server that gives the responses in `script`, and notes each request's headers and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.seen.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            status, headers, body = server.script.pop(0)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.seen, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_write_whose_reply_was_lost_happens_once(ana):
    made = Engram(ana.url, ana.token, transport=LosesFirstReply()).create_token("retried")
    assert [token["id"] for token in ana.api.tokens() if token["label"] == "retried"] == [made["id"]]


def test_a_busy_server_is_asked_again_with_the_same_key_by_both_clients(stand_in):
    stand_in.script += [
        Response(503, {}, b""),
        Response(429, {"Retry-After": "0"}, b""),
        Response(200, {}, b'{"a": 1}'),
    ] * 2
    assert Engram(stand_in.url, "t").request("POST", "anything") == {"a": 1}
    assert asyncio.run(AsyncEngram(stand_in.url, "t").request("POST", "anything")) == {"a": 1}
    keys = [headers["Idempotency-Key"] for headers, _ in stand_in.seen]
    assert keys == [keys[0]] * 3 + [keys[3]] * 3 and keys[0] != keys[3]


def test_retries_end_and_a_long_wait_is_not_sat_out(stand_in):
    busy = json.dumps({"code": "throttled", "detail": "Later."}).encode()
    stand_in.script += [Response(503, {}, b"<html>")] * 2 + [Response(429, {"Retry-After": "600"}, busy)]
    for message in ("HTTP 503", "Later"):
        with pytest.raises(Problem, match=message):
            Engram(stand_in.url, "t", retries=1).request("POST", "anything")
    assert len(stand_in.seen) == 3


def test_a_redirect_is_reported_and_not_followed(stand_in):
    stand_in.script += [Response(308, {"Location": f"{stand_in.url}/moved"}, b"")]
    with pytest.raises(Problem, match="redirects to"):
        Engram(stand_in.url, "t").remember("Tea is at four.")


def test_a_proxy_in_the_environment_never_gets_a_token_meant_for_this_machine(ana, stand_in, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", stand_in.url)
    assert Engram(ana.url, ana.token).recall("tea")["results"] == []
    assert stand_in.seen == []


def test_a_file_is_sent_whole_on_every_attempt(stand_in, tmp_path):
    (tmp_path / "a.md").write_text("the whole text")
    stand_in.script += [Response(502, {}, b""), Response(202, {}, b"{}")]
    Engram(stand_in.url, "t").upload("artifacts", tmp_path / "a.md", project="shop", encrypt=True, context=None)
    for _, body in stand_in.seen:
        assert b"the whole text" in body and b'"encrypt"\r\n\r\ntrue' in body and b"context" not in body


def test_a_deferred_note_has_the_shape_of_a_kept_one(stand_in):
    stand_in.script += [Response(202, {}, b'{"id": "s1", "status": "pending", "visible_to": []}')]
    kept = Engram(stand_in.url, "t").remember("Tea is at four.")
    assert (kept["memories"], kept["pending"]) == ([], "s1")


def test_problems_are_exceptions_with_their_code_and_fields(ana):
    with pytest.raises(Invalid) as unknown:
        ana.api.recall("tea", projcet="shop")
    assert list(unknown.value.errors) == ["projcet"]
    with pytest.raises(Conflict) as taken:
        ana.api.create_project("shop")
    assert (taken.value.status, taken.value.code) == (409, "name_taken")
    with pytest.raises(NotFound):
        ana.api.memory("what?#is this")
    with pytest.raises(Unauthenticated):
        ana.api.using(token="wrong").whoami()


@pytest.mark.parametrize("name", ["scout/memories", "..", ""])
def test_a_name_cannot_lead_to_another_route(name):
    with pytest.raises(Invalid, match="Use its id"):
        Engram("http://127.0.0.1:1", "t", retries=0).remove_agent(name)


def test_an_empty_token_or_a_padded_subject_never_stands_for_another(monkeypatch):
    monkeypatch.setenv("ENGRAM_TOKEN", "the owner's")
    for make in (lambda: Engram(token=""), lambda: Engram().using(token=""), lambda: Engram().using(subject="ana ")):
        with pytest.raises(Invalid):
            make()


def test_lists_go_on_across_pages_in_both_clients(ana, monkeypatch):
    monkeypatch.setattr(session, "PAGE_SIZE", 2)
    notes = [f"Room {number} has a blue door." for number in range(101, 106)]
    ana.api.remember_batch([{"note": note, "project": "shop", "tags": ["a", "b"]} for note in notes])
    ana.api.remember("This one has no tags.", project="shop")

    async def listed():
        async with AsyncEngram(ana.url, ana.token) as engram:
            return [memory["text"] async for memory in engram.memories(tags=["a", "b"], borrowed=False)]

    assert asyncio.run(listed()) == notes[::-1]
    assert [memory["text"] for memory in ana.api.memories(tags=["a"], limit=3)] == notes[::-1][:3]


def test_the_async_client_keeps_shares_and_recalls(ana, bo):
    async def scenario():
        async with AsyncEngram(ana.url, ana.token, project="shop") as engram:
            talk = engram.using(context="Küche 会议")
            source = await talk.record_conversation([{"speaker": "Ana", "text": "The kiln is fired on Mondays."}])
            assert (await engram.wait_for(source["id"]))["status"] == "ready"
            await engram.grant("bo", context="Küche 会议", expires_at=datetime.now(UTC) + timedelta(minutes=5))
            return await engram.using(token=bo.token).recall("When is the kiln fired?")

    [hit] = asyncio.run(scenario())["results"]
    assert (hit["owner"], hit["borrowed"], hit["context"]) == ("ana", True, "Küche 会议")
