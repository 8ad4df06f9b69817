from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def gather(package: str, name: str) -> Iterator[Any]:
    """The items of the list called `name` in each module of a package that keeps one file to a topic."""
    for module in iter_modules(import_module(package).__path__):
        yield from getattr(import_module(f"{package}.{module.name}"), name)
