"""Weighs a pool's measurements, and picks the hits."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from recall.confidence import Confidence, chance_of, confidence_of, evidence
from recall.matching import Match
from recall.measuring import measure
from recall.near_ties import Points, named_speaker_first, newer_first
from recall.pool import Flags
from recall.weights import Weights

# Points are log-odds, as fitted. A score falls by a factor of e for every so many points behind the best.
POINTS_PER_E = 4
EXACT_POINTS = 8
GRAPH_REACH = 0.9
# A memory that holds none of the terms is left out if it is this far behind and this unlike the question.
FAR_BEHIND = 5
UNLIKE = 0.3


@dataclass(frozen=True, slots=True)
class Hit:
    serial: int
    score: float
    signals: dict[str, float]  # if asked for: the points that each signal gave it, over the pool's average
    is_linked: bool = False


@dataclass(frozen=True, slots=True)
class Ranking:
    confidence: Confidence = "none"
    hits: list[Hit] = field(default_factory=list)


def rank(match: Match, weights: Weights, limit: int, explain: bool = False) -> Ranking:
    signals = weigh(match, weights)  # First, since part of it can run while the model embeds the query.
    chance = chance_of(evidence(match), weights["confidence"])
    confidence = confidence_of(match, chance)
    if confidence == "none":
        return Ranking()
    points = np.sum(list(signals.values()), axis=0)
    for signal, rule in (("speaker", named_speaker_first), ("newer", newer_first)):
        if (lift := rule(match, points)).any():
            signals[signal] = signals.get(signal, 0) + lift
            points += lift
    rows = _best_rows(match, points, limit)
    scores = max(chance, 0.5) * np.exp((points[rows] - points.max()) / POINTS_PER_E)
    explained = _explained(signals, rows) if explain else [{} for _ in rows]
    serials, linked = (match.pool.found[name][rows].tolist() for name in ("serial", "is_linked"))
    return Ranking(confidence, list(map(Hit, serials, scores.round(4).tolist(), explained, linked)))


def weigh(match: Match, weights: Weights) -> dict[str, Points]:
    """Each signal's points for each memory."""
    signals: dict[str, Points] = defaultdict(lambda: np.zeros(len(match.pool)))
    for kind, measured in measure(match).items():
        is_kind = match.pool.is_message == (kind == "message")
        by_signal: dict[str, list[str]] = defaultdict(list)
        for name in measured.keys() & weights[kind].keys():
            by_signal[name.partition(".")[0]].append(name)
        for signal, names in by_signal.items():
            names.sort()
            values = np.array([measured[name] for name in names], np.float32)
            signals[signal] += np.array([weights[kind][name] for name in names]) @ values * is_kind
    if "graph" in signals:  # what a link leads to never passes the match that it leads from
        direct = sum(points for name, points in signals.items() if name != "graph")
        signals["graph"] = np.minimum(signals["graph"], GRAPH_REACH * (np.max(direct) - direct))
    signals["exact"] = EXACT_POINTS * _is_exact(match).astype(float)
    signals["standing"] = POINTS_PER_E * np.log(match.pool.found["standing"], dtype=float)
    return dict(sorted(signals.items()))


def _is_exact(match: Match) -> Flags:
    """Whoever types a code or bare keywords expects the memories that hold them."""
    if match.question.is_literal:
        return match.holds_identifier | match.holds.all(axis=0)
    return match.holds_identifier


def _best_rows(match: Match, points: Points, limit: int) -> list[int]:
    found = match.pool.found
    related = (points > points.max() - FAR_BEHIND) | (match.similarity > UNLIKE)
    related |= (match.holds | match.spoken_by).any(axis=0)
    # Ties go to the newer. Rounding keeps the order of the sums from deciding them.
    order = np.lexsort((-match.pool.age_rank, -points.round(4)))
    order = order[related[order]]
    if (found["original"] != found["serial"]).any():
        order = order[np.sort(np.unique(found["original"][order], return_index=True)[1])]
    return list(order[:limit].tolist())


def _explained(signals: dict[str, Points], rows: list[int]) -> list[dict[str, float]]:
    over_average = {name: (points[rows] - points.mean()).round(3) + 0.0 for name, points in signals.items()}
    return [{name: float(points[hit]) for name, points in over_average.items()} for hit in range(len(rows))]
