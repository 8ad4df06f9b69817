"""Unique words that are planted in what users keep, so that a leak shows in any reply, whatever its format."""

import re

_MARKER = re.compile(r"zq[a-z]+\d+x", re.IGNORECASE)
# Its random letters spell a marker now and then.
_CSRF_TOKEN = re.compile(r'"[A-Za-z0-9]{64}"')


def marker(kind, number):
    return f"zq{kind}{number}x"


def markers_in(text):
    return {found.lower() for found in _MARKER.findall(_CSRF_TOKEN.sub("", text))}
