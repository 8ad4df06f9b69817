"""Timing calls, and comparing times fairly on a noisy machine."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK = 10
WARM_UP = 20


@dataclass(frozen=True)
class Timed(Generic[Result]):
    result: Result
    ms: float


def timed(call: Callable[[Item], Result]) -> Callable[[Item], Timed[Result]]:
    def timed_call(item: Item) -> Timed[Result]:
        start = time.perf_counter()
        result = call(item)
        return Timed(result, (time.perf_counter() - start) * 1000)

    return timed_call


def percentile(rank: int, calls: Iterable[Timed[Result]]) -> float:
    """Milliseconds, by the nearest-rank method."""
    times = sorted(call.ms for call in calls)
    return times[math.ceil(len(times) * rank / 100) - 1]


def interleaved(
    contenders: Mapping[str, Callable[[Item], Result]], items: Sequence[Item], block: int = BLOCK
) -> dict[str, list[Result]]:
    """Give every contender every item, taking turns in small blocks so that noise hits all alike."""
    results: dict[str, list[Result]] = {name: [] for name in contenders}
    order = list(contenders)
    for start in range(0, len(items), block):
        for name in order:
            results[name] += [contenders[name](item) for item in items[start : start + block]]
        order.append(order.pop(0))
    return results


def race(contenders: Mapping[str, Callable[[Item], Result]], items: Sequence[Item]) -> dict[str, list[Timed[Result]]]:
    """Warm the contenders up, then time them in turns."""
    interleaved(contenders, items[-WARM_UP:])
    return interleaved({name: timed(call) for name, call in contenders.items()}, items)
