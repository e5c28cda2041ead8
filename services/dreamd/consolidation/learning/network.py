"""The small trained networks, and the file that holds their weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load

from dreamd.consolidation.encoders import Vectors

WEIGHTS_FILE = "weights.safetensors"


@dataclass(frozen=True)
class Network:
    """A linear classifier beside one hidden layer, which may have no units."""

    direct: Vectors
    bias: Vectors
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors

    def logits(self, features: Vectors) -> Vectors:
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return features @ self.direct + units @ self.output + self.bias


def softmax(logits: Vectors) -> Vectors:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def sum_rows(table: Vectors, rows: Sequence[Sequence[int]]) -> Vectors:
    """For each list of row numbers, the sum of those rows, scaled so that long lists weigh no more."""
    sums = [table[list(some)].sum(axis=0) / max(len(some), 1) ** 0.5 for some in rows]
    return np.array(sums, np.float32).reshape(len(rows), table.shape[1])


@cache
def weights_bytes() -> bytes:
    return (files(__package__) / WEIGHTS_FILE).read_bytes()


@cache
def weights() -> dict[str, Vectors]:
    return {name: array.astype(np.float32) for name, array in load(weights_bytes()).items()}


def network(name: str) -> Network:
    return Network(**{part: weights()[f"{name}.{part}"] for part in Network.__dataclass_fields__})
