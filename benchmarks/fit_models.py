"""Two small linear models, fitted with numpy: one orders memories, one says whether any is relevant."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memories.embedding.embedder import Floats

STEPS = 2000
BATCH = 128
LEARNING_RATE = 0.04


@dataclass(frozen=True)
class Example:
    """One question, with the measurements of its answers and of their strongest rivals."""

    measurements: Floats  # a row for each memory
    gain: Floats  # of each memory: its share of the evidence
    is_rival: NDArray[np.bool_]
    weight: float


def fit_order(
    examples: Sequence[Example], free: NDArray[np.bool_], settled: NDArray[np.float64], ridge: float
) -> NDArray[np.float64]:
    """Add to the settled weights those under which each answer wins a softmax against its rivals. Adam, in batches."""
    values = np.array([each.measurements[:, free] for each in examples])
    given = np.array([each.measurements @ settled for each in examples], np.float32)
    gain, rival = np.array([each.gain for each in examples]), np.array([each.is_rival for each in examples])
    chances = np.array([each.weight for each in examples]) / sum(each.weight for each in examples)
    spread = _spread(values)
    random = np.random.default_rng(0)
    weights, momentum, energy = np.zeros((3, len(spread)))
    for step in range(1, STEPS + 1):
        batch = random.choice(len(examples), BATCH, p=chances)
        some = values[batch]
        slope = _slope(given[batch] + some @ (weights / spread).astype(np.float32), gain[batch], rival[batch])
        gradient = slope.ravel() @ some.reshape(slope.size, -1) / BATCH / spread + ridge * weights
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient**2 - energy)
        direction = momentum / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
        weights -= LEARNING_RATE * (1 - step / STEPS) * direction
    fitted = settled.copy()
    fitted[free] = weights / spread
    return fitted


def _spread(values: Floats) -> NDArray[np.float64]:
    """Each measurement's usual size where it applies, so that the ridge holds all of them alike."""
    applies = values.any(axis=1).sum(axis=0)
    return np.sqrt(values.var(axis=1).sum(axis=0, dtype=float) / np.maximum(applies, 1)) + 1e-3


def _slope(points: Floats, gain: Floats, rival: NDArray[np.bool_]) -> Floats:
    """Of the loss, by each memory's points."""
    odds = np.exp(points - points.max(axis=1, keepdims=True))
    of_rivals = (odds * rival).sum(axis=1, keepdims=True) + 1e-20
    lost = gain * of_rivals / (odds + of_rivals)
    slope: Floats = lost.sum(axis=1, keepdims=True) * odds * rival / of_rivals - lost
    return slope


def fit_chance(values: NDArray[np.float64], truth: NDArray[np.bool_], weight: NDArray[np.float64]) -> list[float]:
    """Logistic regression, by Newton's method."""
    weights, ridge = np.zeros(values.shape[1]), 1e-4 * weight.sum() * np.eye(values.shape[1])
    for _ in range(30):
        chance = 1 / (1 + np.exp(-values @ weights))
        curvature = (values.T * weight * chance * (1 - chance)) @ values + ridge
        weights -= np.linalg.solve(curvature, values.T @ (weight * (chance - truth)) + ridge @ weights)
    return list(weights.tolist())
