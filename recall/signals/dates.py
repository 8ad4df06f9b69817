"""How a memory's time fits the dates that the question names."""

import numpy as np

from recall.matching import Match
from recall.signals import Measurements

TOLD_WITHIN = 7  # days; people tell of an event soon after it
NEAR = 20  # days
LONGEST_MENTION = 32  # days; "last year" says little about one day in it


def dates(match: Match) -> Measurements:
    heads, question = match.pool.heads, match.question
    measured: Measurements = {}
    if question.asks_when:
        measured["time.tells_when"] = heads["period_end"] != 0
    if not question.periods:
        return measured
    start, end = np.array(question.periods).T[:, :, np.newaxis]
    early, late = start - heads["stated"], heads["stated"] - end
    is_precise = heads["period_end"] - heads["period_start"] <= np.maximum(end - start, LONGEST_MENTION)
    fits = {
        "time.within": (early <= 0) & (late < 0),
        "time.soon_after": (early <= 0) * np.exp(-np.maximum(late, 0) / TOLD_WITHIN),
        "time.near": np.exp(-np.maximum(np.maximum(early, late), 0) / NEAR),
        "time.mentioned": (heads["period_start"] < end) & (heads["period_end"] > start) & is_precise,
    }
    return measured | {name: fit.max(axis=0) for name, fit in fits.items()}
