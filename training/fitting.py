"""Fits a `Network`, and optionally a table of word weights beside it, by gradient descent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.kinds import BUCKETS
from dreamd.consolidation.learning.network import Network, softmax


@dataclass(frozen=True)
class Recipe:
    classes: int
    units: int
    epochs: int
    decay: float
    # The share of inputs hidden at each step, which also stands in for typos and unknown words.
    dropout: float
    # So many networks are fitted and averaged: one alone depends too much on its random start.
    members: int = 1


def fit(
    inputs: Vectors, labels: NDArray[np.int64], recipe: Recipe, words: Sequence[Sequence[int]] | None = None
) -> tuple[Network, Vectors]:
    fitted = [_fit_one(inputs, labels, recipe, words, seed) for seed in range(recipe.members)]

    def mean(name: str) -> Vectors:
        return np.asarray(np.mean([member[name] for member in fitted], axis=0))

    def side_by_side(name: str, axis: int) -> Vectors:
        return np.concatenate([member[name] for member in fitted], axis=axis)

    hidden = (
        side_by_side("hidden", 1),
        side_by_side("hidden_bias", 0),
        side_by_side("output", 0) / len(fitted),
    )
    return Network(mean("direct"), mean("bias"), *hidden), mean("table")


def _fit_one(
    inputs: Vectors,
    labels: NDArray[np.int64],
    recipe: Recipe,
    words: Sequence[Sequence[int]] | None,
    seed: int,
) -> dict[str, Vectors]:
    random = np.random.default_rng(seed)
    size, classes, units = inputs.shape[1], recipe.classes, recipe.units
    start = {
        "direct": np.zeros((size, classes)),
        "bias": np.zeros(classes),
        "hidden": random.normal(0, 0.2, (size, units)),
        "hidden_bias": np.zeros(units),
        "output": random.normal(0, 0.1, (units, classes)),
        "table": np.zeros((BUCKETS if words else 0, classes)),
    }
    values = {name: value.astype(np.float32) for name, value in start.items()}
    moments = {name: (np.zeros_like(value), np.zeros_like(value)) for name, value in values.items()}
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in np.array_split(random.permutation(len(labels)), max(len(labels) // 256, 1))
    ]
    for step, batch in enumerate(batches):
        some_words = [words[row] for row in batch] if words else None
        gradients = _gradients(values, inputs[batch], labels[batch], some_words, recipe.dropout, random)
        rate = 0.03 * min((step + 1) / 20, 1 - step / len(batches))
        for name, gradient in gradients.items():
            # Adam, with the penalty in the gradient.
            gradient += recipe.decay * values[name] * ("bias" not in name) * (0.2 if name == "table" else 1)
            mean, square = moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            values[name] -= rate * (3 if name == "table" else 1) * mean / (np.sqrt(square) + 1e-6)
    return values


def _gradients(
    values: dict[str, Vectors],
    inputs: Vectors,
    labels: NDArray[np.int64],
    words: Sequence[Sequence[int]] | None,
    dropout: float,
    random: np.random.Generator,
) -> dict[str, Vectors]:
    inputs = inputs * (random.random(inputs.shape, np.float32) >= dropout) / np.float32(1 - dropout)
    units = np.maximum(inputs @ values["hidden"] + values["hidden_bias"], 0)
    logits = inputs @ values["direct"] + units @ values["output"] + values["bias"]
    table = np.zeros_like(values["table"])
    if words:
        lengths = np.array([len(some) for some in words])
        rows, columns = np.repeat(np.arange(len(words)), lengths), np.concatenate(words)
        scale = ((random.random(len(rows)) >= dropout) / (1 - dropout) / np.sqrt(lengths[rows]))[:, None]
        logits += np.add.reduceat(values["table"][columns] * scale, np.cumsum(lengths) - lengths)
    error = softmax(logits)
    error[np.arange(len(labels)), labels] -= 1
    error /= len(labels)
    if words:
        np.add.at(table, columns, (error[rows] * scale).astype(np.float32))
    back = (error @ values["output"].T) * (units > 0)
    return {
        "direct": inputs.T @ error,
        "bias": error.sum(axis=0),
        "hidden": inputs.T @ back,
        "hidden_bias": back.sum(axis=0),
        "output": units.T @ error,
        "table": table,
    }
