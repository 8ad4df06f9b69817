"""The parts that every Explorer page is built from. Their markup is in templates/explorer/parts.html.

{% icon "share" %}                          a file of static/vendor/tabler-icons/
{% form "url-name" id %}…{% endform %}      posts through htmx; options confirm=, target=, css=, upload=
{% field "name" "Label" %}                  options value=, type=, help=, placeholder=, choices=, rows=, required=
{% button "Label" "url-name" id %}          a one-click change; options confirm=, icon=, css=, about=, name= and value=
{% opener "Label" "url-name" id %}          opens a dialog; options icon=, css=, key=, about=, and any query parameter
{% memory_card memory %}                    inside <ul class="rows">; options selectable=, linked=
{% empty_state "icon" "Heading" %}…{% endempty_state %}
{% tab "Label" "url-name" %}                inside <nav class="tabs">
{% menu about %}…{% endmenu %}              a row's further buttons
{% pager page %}   {% when time %}   {% avatar name %}   {% secret token %}
{{ memory.type|say:"type" }}   {{ count|memories }}   {{ names|listed }}   {{ text|clip:40 }}
{{ bytes|size }}   {{ "type"|choices }}
"""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.contrib.staticfiles import finders
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from pydantic import BaseModel

from actions.recaps import Recap
from engram_site.explorer import words
from engram_site.explorer.shell import section_of, sidebar_for

register = template.Library()
register.filter("say", words.say)
register.filter("memories", words.memories)
register.filter("size", words.size)
register.filter("clip", words.clip)
register.filter("listed", words.listed)
register.simple_tag(sidebar_for, name="sidebar")
register.simple_tag(section_of, name="section")

_AVATAR_COLOURS = 6


def _part(context: Context, part: str, /, **values: Any) -> SafeString:
    assert context.template
    shared = {name: context.get(name) for name in ("csrf_token", "request", "visit")}
    markup = context.template.engine.get_template(f"explorer/parts.html#{part}")
    return markup.render(context.new(shared | values))


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """Inline, so that it takes the colour of the text around it."""
    drawing = Path(str(finders.find(f"vendor/tabler-icons/{name}.svg"))).read_text()
    # The first path of each file only marks its bounds.
    paths = format_html_join("", '<path d="{}"/>', ([path] for path in re.findall(r' d="(.*?)"', drawing)[1:]))
    return format_html('<svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">{}</svg>', paths)


@register.simple_block_tag(takes_context=True)  # type: ignore[attr-defined,untyped-decorator,unused-ignore]
def form(context: Context, content: str, url_name: str, *ids: object, **options: Any) -> SafeString:
    return _part(context, "form", content=content, url=reverse(url_name, args=ids), **options)


@register.simple_tag(takes_context=True)
def field(context: Context, name: str, label: str, **options: Any) -> SafeString:
    return _part(context, "field", name=name, label=label, **options)


@register.simple_tag(takes_context=True)
def button(context: Context, label: str, url_name: str, *ids: object, **options: Any) -> SafeString:
    return _part(context, "button", label=label, url=reverse(url_name, args=ids), **options)


@register.simple_tag(takes_context=True)
def opener(context: Context, label: str, url_name: str, *ids: object, **query: Any) -> SafeString:
    options = {name: query.pop(name, "") for name in ("icon", "css", "key", "about")}
    if "context_id" in query:  # Django keeps the name `context` for a tag's first argument.
        query["context"] = query.pop("context_id")
    return _part(context, "opener", label=label, url=reverse(url_name, args=ids, query=query), **options)


@register.simple_tag(takes_context=True)
def memory_card(context: Context, memory: object, selectable: bool = False, linked: bool = True) -> SafeString:
    # A template reads a dictionary several times faster than an object.
    fields = dict(memory) if isinstance(memory, BaseModel) else memory
    return _part(context, "memory_card", memory=fields, selectable=selectable, linked=linked)


@register.simple_block_tag(takes_context=True)  # type: ignore[attr-defined,untyped-decorator,unused-ignore]
def empty_state(context: Context, content: str, icon: str, heading: str) -> SafeString:
    return _part(context, "empty_state", content=content, icon=icon, heading=heading)


@register.simple_tag(takes_context=True)
def pager(context: Context, page: object) -> SafeString:
    return _part(context, "pager", page=page)


@register.simple_tag(takes_context=True)
def secret(context: Context, value: str, label: str = "Token") -> SafeString:
    return _part(context, "secret", value=value, label=label)


@register.simple_tag(takes_context=True)
def tab(context: Context, label: str, url_name: str, count: int = 0) -> SafeString:
    return _part(context, "tab", label=label, count=count, url=reverse(url_name))


@register.simple_block_tag(takes_context=True)  # type: ignore[attr-defined,untyped-decorator,unused-ignore]
def menu(context: Context, content: str, about: str) -> SafeString:
    return _part(context, "menu", content=content, about=about)


@register.simple_tag
def when(time: datetime) -> SafeString:
    seconds = (timezone.now() - time).total_seconds()
    if abs(seconds) > 30 * 86_400:
        shown = f"{time.day} {time:%b %Y}"
    elif abs(seconds) < 60:
        shown = "just now" if seconds >= 0 else "within a minute"
    else:
        shown = f"{words.span(seconds)} ago" if seconds > 0 else f"in {words.span(-seconds)}"
    return format_html('<time datetime="{}">{}</time>', time.isoformat(), shown)


@register.simple_tag
def avatar(name: str, agent: bool = False) -> SafeString:
    face = icon("robot") if agent else name[:1].upper()
    colour = sum(map(ord, name)) % _AVATAR_COLOURS
    return format_html('<span class="face face-{}" aria-hidden="true">{}</span>', colour, face)


@register.filter
def choices(vocabulary: str) -> Iterable[tuple[str, str]]:
    return words.VOCABULARIES[vocabulary].items()


@register.filter
def reasons(signals: dict[str, float]) -> list[dict[str, Any]]:
    """The signals that moved a hit, strongest first, each with its share of the largest."""
    largest = max(map(abs, signals.values()), default=0)
    ranked = sorted(signals.items(), key=lambda signal: -signal[1])
    return [
        {
            "name": words.say(name, "signal"),
            "points": f"{points:+.1f}",
            "share": f"{abs(points) / largest:.2f}",
            "against": points < 0,
        }
        for name, points in ranked
        if abs(points) >= 0.05
    ]


@register.filter
def gist(entry: Recap) -> str:
    """The words by which an inbox entry is known in the list."""
    for item in entry.items[:1]:
        # Of a conflict's two memories, the newer.
        texts = [item.note, *(memory.text for memory in (*item.memories, *reversed(item.about)))]
        if any(texts) and entry.kind != "health":
            return next(filter(None, texts))
    return entry.title or "Suggested memories"
