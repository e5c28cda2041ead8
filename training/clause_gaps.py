"""Trains the finder of clause boundaries on sentences that were run together at random."""

import random

import numpy as np

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.language import CODES
from dreamd.consolidation.learning.run_ons import gaps
from training.examples import sentences
from training.fitting import Recipe, fit

_RECIPE = Recipe(classes=2, units=0, epochs=3, decay=2e-5, dropout=0.1, members=2)
_JOINTS = {"en": (" ", " ", ", "), "zh": ("", "", "，"), "ja": ("", "", "、")}
_ROUNDS = 6


def train_gaps() -> dict[str, Vectors]:
    examples, chance = list(sentences()), random.Random(0)
    features, labels = [], []
    for code in CODES:
        texts = [example.text for example in examples if example.language.code == code]
        for first in texts * _ROUNDS:
            opening = first + chance.choice(_JOINTS[code])
            for at, comma, hashed in gaps(opening + chance.choice(texts)):
                # Most gaps are plainly inside a clause, and half of them teach as much as all.
                if at == len(opening) or comma or chance.random() < 0.5:
                    features.append(hashed)
                    labels.append(int(at == len(opening)))
    network, table = fit(np.zeros((len(labels), 0), np.float32), np.array(labels), _RECIPE, features)
    return {"gaps.table": table, "gaps.bias": network.bias}
