"""A LangGraph store that keeps each item as a memory, so that it can be searched, shared and seen in the Explorer."""

import asyncio
import hashlib
import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any, NamedTuple

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.base.embed import get_text_at_path

from engram_client import Engram, EngramError, NotFound
from engram_client.replies import Memory

MOST_HITS = 200
_INDEXED = "langgraph:indexed"
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


class _Stored(NamedTuple):
    item: Item
    source: str


class EngramStore(BaseStore):
    """Items live in the client's project, else in its home. The token needs `recall`, `write` and `erase`."""

    def __init__(self, engram: Engram) -> None:
        self.engram = engram

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._apply(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _apply(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return next((stored.item for stored in self._tagged(_key_tag(op.namespace, op.key))), None)
        if isinstance(op, SearchOp):
            matching = (item for item in self._candidates(op) if _matches(item.value, op.filter or {}))
            return list(islice(matching, op.offset, op.offset + op.limit))
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        self._put(op)
        return None

    def _put(self, op: PutOp) -> None:
        earlier = list(self._tagged(_key_tag(op.namespace, op.key)))
        # The new value is in before the old one goes, so a failure in between loses nothing.
        if op.value is not None:
            self._keep(op, op.value, earlier[0].item.created_at if earlier else None)
        for source in {stored.source for stored in earlier}:
            with suppress(NotFound):  # Another writer replaced it too.
                self.engram.delete_source(source)

    def _keep(self, op: PutOp, value: Mapping[str, Any], created_at: datetime | None) -> None:
        now, text = datetime.now(UTC), _text(value, op.index)
        prefixes = [_namespace_tag(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)]
        record = {"namespace": op.namespace, "key": op.key, "value": dict(value), "created_at": created_at or now}
        kept = self.engram.remember(
            text or f"Stored item {op.key}",
            tags=[_key_tag(op.namespace, op.key), *prefixes, *([_INDEXED] if text else [])],
            metadata={"langgraph": {**record, "updated_at": now}},
            # Notes with the same words are merged unless they tell of different times.
            occurred_at=now,
        )
        if "pending" in kept and (source := self.engram.wait_for(kept["pending"]))["status"] == "failed":
            raise EngramError(f"The item could not be stored: {source['error']}")

    def _tagged(self, tag: str) -> Iterator[_Stored]:
        """Newest first. A long text is several memories, each of which gives its item."""
        return map(_stored, self.engram.memories(tags=[tag], only_here=True))

    def _candidates(self, op: SearchOp) -> Iterator[SearchItem]:
        """What matches the query, best first, and then the rest with no score, as in LangGraph's own stores."""
        tag = _namespace_tag(op.namespace_prefix)
        ranked: list[tuple[_Stored, float | None]] = []
        if op.query and (sample := next(self.engram.memories(tags=[tag], only_here=True, limit=1), None)):
            hits = self.engram.recall(op.query, tags=[tag, _INDEXED], limit=MOST_HITS)["results"]
            # Recall reaches beyond one project, and another store may be there.
            ranked = [(_stored(hit), hit["score"]) for hit in hits if hit["project"] == sample["project"]]
        seen = set()
        for (item, _), score in chain(ranked, ((stored, None) for stored in self._tagged(tag))):
            if (item.namespace, item.key) not in seen:
                seen.add((item.namespace, item.key))
                yield SearchItem(item.namespace, item.key, item.value, item.created_at, item.updated_at, score)

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        every = {stored.item.namespace for stored in self._tagged(_namespace_tag(()))}
        fitting = (space for space in every if all(_fits(space, condition) for condition in op.match_conditions or ()))
        return sorted({space[: op.max_depth] for space in fitting})[op.offset : op.offset + op.limit]


def _stored(memory: Memory) -> _Stored:
    provenance = memory["provenance"]
    return _Stored(Item(**memory["metadata"]["langgraph"]), provenance["source"] if provenance else "")


def _namespace_tag(namespace: tuple[str, ...]) -> str:
    return _tag("in", namespace)


def _key_tag(namespace: tuple[str, ...], key: str) -> str:
    return _tag("key", (*namespace, key))


def _tag(kind: str, parts: tuple[str, ...]) -> str:
    # A tag is short, and a namespace can be any length.
    return f"langgraph:{kind}:{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"


def _text(value: Mapping[str, Any], index: Any) -> str:
    if index is False:
        return ""
    parts = [text for path in index for text in get_text_at_path(value, path)] if index else _strings(value)
    return "\n".join(parts).strip()


def _strings(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [text for inner in value for text in _strings(inner)]
    return [value] if isinstance(value, str) else []


def _matches(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    return all(
        _compares(name, value, operand)
        if name.startswith("$")
        else isinstance(value, Mapping) and _matches(value.get(name), operand)
        for name, operand in wanted.items()
    )


def _compares(name: str, value: Any, operand: Any) -> bool:
    if name not in _COMPARISONS:
        raise ValueError(f"A filter can use {', '.join(_COMPARISONS)}, and not {name}.")
    try:
        return _COMPARISONS[name](value, operand)
    except TypeError:
        return False


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(condition.path[::step], namespace[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for wanted, label in pairs)
