from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

from engram_site.core.home import Home

_Number = TypeVar("_Number", int, float)


def text(name: str) -> str:
    return Home.current().setting(name).strip()


def number(name: str, default: _Number) -> _Number:
    try:
        return type(default)(text(name) or default)
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number like {default}.") from None
