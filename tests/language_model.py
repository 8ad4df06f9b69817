"""A scripted OpenAI-compatible server on loopback. The fixture `model` configures Engram with it."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memories.language_model import asking
from memories.language_model.breaker import breaker

NAME = "vendor/scripted"
LABEL = "model-1:scripted"


@dataclass
class Status:
    code: int
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """A body as it is, in place of the events of a completion."""

    body: bytes


SILENCE = object()


class Model(ThreadingHTTPServer):
    """Gives `replies` in turn, and the last from then on.

    A reply is a list of findings (an Event among them pauses it), a text, one of the kinds above, or a function from
    the request's data to any of these.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.headers, self.closing = [[]], [], [], threading.Event()

    def says(self, *replies):
        self.replies = list(replies)

    def next_reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(json.loads(request["messages"][1]["content"])) if callable(reply) else reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.headers.append(self.headers)
        reply = self.server.next_reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if reply is SILENCE:
            self.server.closing.wait()
            return
        status = reply if isinstance(reply, Status) else Status(200, {"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            self.send_response(status.code)
            for name, value in status.headers.items():
                self.send_header(name, value)
            self.end_headers()
            if isinstance(reply, Raw):
                self.wfile.write(reply.body)
            elif reply is not status:
                self.complete([reply] if isinstance(reply, str) else pieces_of(reply))

    def complete(self, pieces):
        for piece in pieces:
            self.event({"choices": [{"delta": {"content": piece}}]})
        self.event({"choices": [], "usage": {"prompt_tokens": 120, "completion_tokens": 30}})
        self.wfile.write(b"data: [DONE]\n\n")

    def event(self, data):
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

    def log_message(self, *arguments):
        pass


def pieces_of(findings):
    yield '{"findings": ['
    comma = ""
    for finding in findings:
        if isinstance(finding, threading.Event):
            finding.wait(20)
            continue
        text, comma = comma + json.dumps(finding), ", "
        yield from (text[start : start + 7] for start in range(0, len(text), 7))
    yield "]}"


def sentence(data, quote, text):
    """A sentence of an answer that cites whichever memory holds the quote."""
    number = next(memory["number"] for memory in data["memories"] if quote in memory["text"])
    return {"number": number, "quote": quote, "text": text}


@contextmanager
def serving():
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def model(settings, monkeypatch):
    with serving() as server:
        settings.ENGRAM_LANGUAGE_MODEL, settings.ENGRAM_LANGUAGE_MODEL_URL = NAME, server.url
        settings.ENGRAM_LANGUAGE_MODEL_API_KEY = "the-key"
        monkeypatch.setattr(asking, "FIRST_PAUSE", 0.001)
        yield server
    breaker.recovered()
