"""From Python values to the parts of a request."""

import json
import os
import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any
from urllib.parse import quote, urlsplit

from engram_client.errors import Invalid

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


def server_url(url: str) -> str:
    """The server's root, from that or from the address of its API."""
    url = url.strip().rstrip("/").removesuffix("/api/v1")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s?#@]", url):
        raise Invalid("The server's URL should look like https://engram.example.com or http://127.0.0.1:8765.")
    return url


def is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(urlsplit(url).hostname or ""))


def segment(reference: object) -> str:
    """A name or id as one step of a path. Servers decode %2F before they route, so a slash cannot be escaped."""
    text = str(reference)
    if "/" in text or not text.strip(". "):
        raise Invalid(f"'{text}' cannot name something here. Use its id.")
    return quote(text, safe="", errors="surrogatepass")


def header_value(name: str, value: str) -> bytes:
    if _CONTROL.search(value):
        raise Invalid(f"The {name} header cannot hold a control character.")
    # HTTP drops outer spaces, which would make "ana " and "ana" one subject.
    if not value or value != value.strip():
        raise Invalid(f"The {name} header cannot be empty, nor start or end with a space.")
    return value.encode(errors="surrogatepass")


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def as_json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def as_form(fields: Mapping[str, Any]) -> dict[str, list[str]]:
    """For a query string or a multipart form, where a list is a repeated name."""
    plain = json.loads(as_json(given(fields)))
    lists = {name: value if isinstance(value, list) else [value] for name, value in plain.items()}
    return {name: [v if isinstance(v, str) else json.dumps(v) for v in values] for name, values in lists.items()}


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        # To Python a naive time is local, and to the server it is UTC.
        return (value if value.tzinfo else value.astimezone()).isoformat()
    if isinstance(value, date | os.PathLike) or type(value).__name__ == "UUID":
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
