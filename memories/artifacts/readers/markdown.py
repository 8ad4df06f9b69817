"""Markdown: as blocks to mine, and as HTML that is safe to show."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memories.artifacts.readers.document import Document
from memories.artifacts.readers.formats import as_text
from memories.artifacts.readers.html import read_markup

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:(?:[\w-]++:|[ \t]|- )[^\n]*+\n){1,200})---[ \t]*(?:\n|$)")
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE | re.IGNORECASE)
_TAG_NAME = re.compile(r"</?(\w*)")
_SHOWN_TAGS = nh3.ALLOWED_TAGS - {"img", "area", "map"}
_SHOWN_ATTRIBUTES = {"a": {"href", "title"}, "ol": {"start"}}


def read(data: bytes) -> Document:
    text = as_text(data).lstrip("\n")
    document = read_markup(_PARSER.render(_body(text)))
    if (front := _FRONT_MATTER.match(text)) and (title := _TITLE.search(front[1])):
        document.title = title[1].strip().strip("\"'")
    return document


def to_html(text: str) -> str:
    """Nothing in it runs, and nothing is fetched until a reader follows a link."""
    return nh3.clean(
        _PARSER.render(_body(text), {"link_images": True}),
        tags=_SHOWN_TAGS,
        attributes=_SHOWN_ATTRIBUTES,
        url_schemes={"http", "https", "mailto"},
    )


def _body(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    return text[front.end() :] if front else text


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, bool]) -> str:
    image = tokens[index]
    link = f'<a href="{escape(str(image.attrs["src"]))}">Image: {escape(image.content or "untitled")}</a>'
    return link if env.get("link_images") else ""


def _tag(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """In prose, `List<String>` and `<your name>` are words."""
    tag = tokens[index].content
    name = _TAG_NAME.match(tag)
    return tag if tag.startswith("<!--") or (name and name[1] in nh3.ALLOWED_TAGS) else escape(tag)


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("html_inline", _tag)
