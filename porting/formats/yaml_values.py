"""YAML 1.2 as JSON values, built from libyaml's events.

The usual loaders drop all but the last of a repeated key, read `no` as false, and let aliases expand without bound.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from memories.artifacts.readers.document import Unreadable
from porting.formats.file import Refused

MAX_DEPTH = 32
# Aliases may add this many characters, and ten for each that the file has.
_FREE_EXPANSION = 100_000
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?\d{1,18}", re.ASCII)
_FLOAT = re.compile(r"[-+]?(?:\d{1,18}\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d\d?)?", re.ASCII)


class Yaml:
    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text, yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size, self._most = 0, _FREE_EXPANSION + 10 * len(text)

    def items_under(self, key: str) -> Iterator[tuple[str, Any]]:
        """The items of each top-level list of this name, or of a document that is a list, with their lines."""
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.SequenceStartEvent):
                yield from self._items()
            elif isinstance(event, yaml.MappingStartEvent):
                for first in self._until(yaml.MappingEndEvent):
                    name, start = self._value(first), self._next()
                    if name == key and isinstance(start, yaml.SequenceStartEvent):
                        yield from self._items()
                    else:
                        self._value(start)

    def first_document(self) -> Any:
        while not isinstance(event := self._next(), yaml.NodeEvent | yaml.StreamEndEvent):
            pass
        return self._value(event) if isinstance(event, yaml.NodeEvent) else None

    def _items(self) -> Iterator[tuple[str, Any]]:
        for first in self._until(yaml.SequenceEndEvent):
            yield f"line {first.start_mark.line + 1}", self._value(first)

    def _next(self) -> Any:
        try:
            return next(self._events)
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
            raise Unreadable(f"The YAML is damaged{f' at line {mark.line + 1}' if mark else ''}: {problem}.") from None

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := self._next(), end):
            yield event

    def _value(self, event: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise Refused(f"The YAML nests deeper than {MAX_DEPTH} levels at line {event.start_mark.line + 1}.")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        before = self._size
        self._size += 1 + len(getattr(event, "value", ""))
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event.value) if event.implicit[0] else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(first, depth + 1) for first in self._until(yaml.SequenceEndEvent)]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        fields = {
            str(self._value(first, depth)): self._value(self._next(), depth)
            for first in self._until(yaml.MappingEndEvent)
        }
        merged = fields.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            fields = defaults | fields if isinstance(defaults, dict) else fields
        return fields

    def _alias(self, event: Any) -> Any:
        value, size = self._anchors.get(event.anchor, (None, self._most))
        self._size += size
        if self._size > self._most:
            line = event.start_mark.line + 1
            raise Refused(f"The YAML alias at line {line} is undefined, or expands far past the size of the file.")
        return value


def _scalar(plain: str) -> Any:
    if plain.lower() in _WORDS:
        return _WORDS[plain.lower()]
    return int(plain) if _INTEGER.fullmatch(plain) else float(plain) if _FLOAT.fullmatch(plain) else plain
