"""Trains the two classifiers of a clause's kind: on its words alone, and on its words and embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreamd.consolidation.encoders import Encoders, Vectors
from dreamd.consolidation.host import Host
from dreamd.consolidation.learning.kinds import KINDS, LASTING, plain_form, word_features
from dreamd.consolidation.learning.network import Network, softmax, sum_rows
from training.examples import sentences
from training.fitting import Recipe, fit

FOLDS = 5
_RECIPE = Recipe(len(KINDS), units=0, epochs=25, decay=5e-5, dropout=0.2)


@dataclass(frozen=True)
class Kinds:
    words: Network
    words_table: Vectors
    meaning: Network
    table: Vectors

    def classify(self, features: Sequence[Sequence[int]], vectors: Vectors) -> Vectors:
        return softmax(sum_rows(self.table, features) + self.meaning.logits(vectors))


async def train_kinds(models: Encoders, host: Host, misses: bool) -> Kinds:
    examples = list(sentences())
    features = [word_features(example.text, example.language) for example in examples]
    vectors = await models.embedder.embed([plain_form(example.text) for example in examples], host)
    labels = np.array([KINDS.index(example.kind) for example in examples])
    fold = np.random.default_rng(0).permutation(len(labels)) % FOLDS
    lasting = labels < len(LASTING)
    fitted = []
    for name, inputs in (("words alone", vectors[:, :0]), ("words and embedding", vectors)):
        unseen = np.zeros((len(labels), len(KINDS)), np.float32)
        for held in range(FOLDS):
            seen, rest = np.flatnonzero(fold != held), np.flatnonzero(fold == held)
            network, table = fit(inputs[seen], labels[seen], _RECIPE, [features[row] for row in seen])
            unseen[rest] = softmax(
                sum_rows(table, [features[r] for r in rest]) + network.logits(inputs[rest])
            )
        chance = unseen[:, : len(LASTING)].sum(axis=1)
        found = chance >= 0.5
        print(
            f"Kinds by {name}, {len(labels)} sentences, cross-validated: lasting ones found"
            f" {found[lasting].mean():.1%}, others taken for lasting {found[~lasting].mean():.1%},"
            f" exact kind {(unseen.argmax(axis=1) == labels).mean():.1%}"
        )
        fitted.append(fit(inputs, labels, _RECIPE, features))
    for row in np.flatnonzero(abs(chance - lasting) > 0.7) if misses else ():
        print(f"  {examples[row].kind} as {KINDS[unseen[row].argmax()]}: {examples[row].text}")
    return Kinds(*fitted[0], *fitted[1])
