"""The arithmetic of importance and activation."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.conf import settings

# [Unix time, weight], oldest first.
Traces = list[list[float]]

_DAY = 86_400
_MOST_TRACES = 24
# The summed strength at which activation is one half. A new memory starts at 0.8.
_HALF = 0.25
# Being learned counts as a use until the first real one, and for a tenth after that.
_BIRTH_GIVES_WAY = 0.9
PRAISE = 1.5
FAULT = 1 / 3


def born_importance(channel: str) -> float:
    return float(settings.ENGRAM_BORN_IMPORTANCE[channel])


def nudged(importance: float) -> float:
    room = max(settings.ENGRAM_IMPORTANCE_CEILING - importance, 0)
    return float(importance + settings.ENGRAM_NUDGE_SHARE * room)


def unused(learned_at: datetime) -> Traces:
    return [[learned_at.timestamp(), 1.0]]


def activation(traces: Traces, now: datetime, *, locked: bool = False) -> float:
    """ACT-R's base level, the log of `strength`, taken through the logistic function into 0 to 1."""
    total = sum(weight for _, weight in traces) if locked else strength(traces, now.timestamp())
    return round(total / (total + _HALF), 4)


def strength(traces: Traces, now: float) -> float:
    decay = settings.ENGRAM_ACTIVATION_DECAY
    return float(sum(weight * (1 + max(now - at, 0) / _DAY) ** -decay for at, weight in traces))


def dormant_below() -> float:
    # Between a memory that was only learned and one that was also used once, so both sleep at about that age.
    return float(
        (2 - _BIRTH_GIVES_WAY + 1) / 2 * (1 + settings.ENGRAM_DORMANT_DAYS) ** -settings.ENGRAM_ACTIVATION_DECAY
    )


def fades_at(traces: Traces) -> datetime:
    """When the strength will fall below the threshold, to within an hour, if nothing else happens."""
    threshold, early = dormant_below(), traces[-1][0]
    late = early + 100 * 365 * _DAY
    while late - early > 3600:
        middle = (early + late) / 2
        early, late = (middle, late) if strength(traces, middle) > threshold else (early, middle)
    return datetime.fromtimestamp(early, UTC)


def used(traces: Traces, times: Sequence[datetime], *, first: bool) -> Traces:
    traces = [list(trace) for trace in traces]
    if first:
        traces[0][1] = max(traces[0][1] - _BIRTH_GIVES_WAY, 0.001)
    for at in sorted(times):
        traces = _compacted(sorted([*traces, [at.timestamp(), 1.0]]))
    return traces


def scaled(traces: Traces, factor: float) -> Traces:
    # The bounds keep any amount of feedback within what a float holds.
    return [[at, min(max(weight * factor, 1e-9), 1e9)] for at, weight in traces]


def _compacted(traces: Traces) -> Traces:
    """Join the two traces whose ages are nearest in ratio, which the power law can hardly tell apart."""
    if len(traces) <= _MOST_TRACES:
        return traces
    ages = [_DAY + traces[-1][0] - at for at, _ in traces]
    n = min(range(len(traces) - 1), key=lambda n: ages[n] / ages[n + 1])
    (early, early_weight), (late, late_weight) = traces[n : n + 2]
    weight = early_weight + late_weight
    return [*traces[:n], [early + (late - early) * late_weight / weight, weight], *traces[n + 2 :]]
