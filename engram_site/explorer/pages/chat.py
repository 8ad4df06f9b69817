"""Chat: questions answered from memory, with the model's replies streamed as it writes them."""

import re
from collections.abc import Iterator
from typing import Any

import orjson
from django.http import HttpResponse, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import path, reverse

from actions import chat, threads
from engram_site.api.fields import Strict
from engram_site.api.parsing import parse
from engram_site.api.requests.chat import ChatLine, Pinning
from engram_site.explorer.forms import form_data
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, go, page

_MARK = re.compile(r" \[(\d{1,2})\]")


@page
def start(visit: Visit) -> HttpResponse:
    return visit.render("chat/page.html", threads=threads.list_threads(visit.actor).results)


@page
def thread(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    shown = threads.get_thread(visit.actor, id=id)
    listed = threads.list_threads(visit.actor).results
    return visit.render("chat/page.html", thread=shown, turns=map(_for_template, shown.turns), threads=listed)


@change
def open_thread(visit: Visit) -> HttpResponse:
    turn = chat.say(visit.actor, **_fields(visit, ChatLine))
    return go(visit.request, reverse("chat-thread", args=[turn.thread]))


@change
def say(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    turn = chat.say(visit.actor, thread=id, **_fields(visit, ChatLine))
    if visit.is_htmx:
        return visit.render("chat/turn.html", **_for_template(turn))
    return go(visit.request, reverse("chat-thread", args=[turn.thread]))


@change
def write(visit: Visit, id: str) -> Any:
    """Lines of JSON, each the whole reply so far as HTML. They are made after the request's transaction has ended."""
    visit.look_everywhere()
    drafts, token = chat.write_reply(visit.actor, id=id), get_token(visit.request)

    def lines() -> Iterator[bytes]:
        for draft in drafts:
            html = render_to_string("explorer/chat/turn.html#reply", {**_for_template(draft), "csrf_token": token})
            yield orjson.dumps(str(html), option=orjson.OPT_APPEND_NEWLINE)

    return StreamingHttpResponse(lines(), content_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


@change
def pin(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    turn = chat.pin(visit.actor, id=id, **_fields(visit, Pinning))
    if visit.is_htmx:
        return visit.render("chat/turn.html#pinned")
    return go(visit.request, reverse("chat-thread", args=[turn.thread]))


@change
def delete(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    visit.call("delete_context", threads.get_thread(visit.actor, id=id).id)
    return visit.done("The chat is deleted.", to=reverse("chat"))


def _fields(visit: Visit, serializer: type[Strict]) -> dict[str, Any]:
    return parse(serializer, form_data(serializer, visit.data))


def _for_template(turn: threads.Turn) -> dict[str, Any]:
    """A written reply as runs of text, each with the number and the memory that it cites."""
    parts = _MARK.split(turn.answer) if turn.is_written else []
    cited = {str(number): memory for number, memory in enumerate(turn.citations, start=1)}
    runs = [(text, mark, cited.get(mark)) for text, mark in zip(parts[::2], parts[1::2], strict=False)]
    return {"turn": turn, "runs": runs}


PARTS = [
    path("chat", start, name="chat"),
    path("chat/new", open_thread, name="chat-new"),
    path("chat/<id>", thread, name="chat-thread"),
    path("chat/<id>/say", say, name="chat-say"),
    path("chat/<id>/delete", delete, name="chat-delete"),
    path("chat/turns/<id>/write", write, name="chat-write"),
    path("chat/turns/<id>/pin", pin, name="chat-pin"),
    Nav("Chat", "chat", icon="messages", order=20, key="c"),
]
