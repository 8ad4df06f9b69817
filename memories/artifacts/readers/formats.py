"""Telling formats apart by content, and turning text files into text."""

import json
import re
from codecs import BOM_UTF8
from enum import StrEnum

from memories.artifacts.readers.document import Unreadable

HEAD_BYTES = 2**16


class Format(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    HTML = "html"
    PDF = "pdf"
    DOCX = "docx"


TEXT_FORMATS = (Format.MARKDOWN, Format.TEXT, Format.HTML)
# Word wraps an encrypted document in the container of its older format.
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_PROLOGUE = r"\s*+(?:(?:<\?xml[^>]*+>|<!--(?:[^-]|-(?!->))*+-->)\s*+)*+"
_WHOLE_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|body|meta|title)\b", re.IGNORECASE)
_FRAGMENT = re.compile(_PROLOGUE + r"<(?:h[1-6]|p|div|article|section|main|table|[ou]l)\b", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"^ {0,3}(?:#{1,6}[ \t]|```|~~~|> |[-*+] |\|? ?:?-{3}|={3})|\]\([^\s()]++\)|\*\*\w|`\w", re.MULTILINE
)
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_CHARSET = re.compile(rb"""charset=["']?(?!utf)([\w-]{3,20})""", re.IGNORECASE)
# With a terminal's colour codes, as in a saved log.
_CONTROL = re.compile(r"\x1b\[[\d;]{0,30}m|[\x00-\x08\x0e-\x1b]")


def format_of(head: bytes) -> Format:
    """The format that a file's first bytes suggest. Its reader finds out whether the rest agrees."""
    if head.removeprefix(BOM_UTF8).lstrip().startswith(b"%PDF-"):
        return Format.PDF
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06", OLD_OFFICE)):
        return Format.DOCX
    text = _plain_line_ends(head.decode(json.detect_encoding(head), "replace"))
    if _WHOLE_PAGE.match(text) or (_FRAGMENT.match(text) and not _HEADING.search(text)):
        return Format.HTML
    return Format.MARKDOWN if _MARKDOWN.search(text) else Format.TEXT


def as_text(data: bytes, *, is_html: bool = False) -> str:
    if not data.strip():
        raise Unreadable("This file is empty.")
    try:
        text = data.decode((is_html and _declared_encoding(data)) or json.detect_encoding(data))
    except (UnicodeError, LookupError):
        text = None
    if text is None and b"\0" not in data:
        raise Unreadable("This text is not in UTF-8 or UTF-16. Save it as UTF-8 and upload it again.")
    if text is None or "\0" in text:
        raise Unreadable("This holds binary data (NUL bytes), so it is not a Markdown, text, HTML, PDF or docx file.")
    return _plain_line_ends(_CONTROL.sub("", text))


def _declared_encoding(page: bytes) -> str:
    declared = not page.startswith(BOM_UTF8) and _CHARSET.search(page[:HEAD_BYTES].partition(b"<body")[0])
    name = declared[1].decode().lower() if declared else ""
    # As browsers read these two.
    return "cp1252" if name in ("iso-8859-1", "us-ascii") else name


def _plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
