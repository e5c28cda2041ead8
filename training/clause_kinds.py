"""Trains the two classifiers of a clause's kind: on its words alone, and on its words and embedding."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dreamd.consolidation.encoders import Encoders, Vectors
from dreamd.consolidation.host import Host
from dreamd.consolidation.learning.kinds import (
    KINDS,
    LASTING,
    VECTOR_SCALE,
    blended,
    plain_form,
    word_features,
)
from dreamd.consolidation.learning.network import Network, softmax, sum_rows
from training.examples import Sentence, sentences
from training.fitting import Recipe, fit

FOLDS = 5
_RECIPE = Recipe(len(KINDS), units=64, epochs=25, decay=1e-4, dropout=0.3, members=8)
_WORDS_RECIPE = Recipe(len(KINDS), units=0, epochs=25, decay=3e-5, dropout=0.2, members=8)


@dataclass(frozen=True)
class Kinds:
    words: Network
    words_table: Vectors
    meaning: Network
    table: Vectors

    def classify(self, features: Sequence[Sequence[int]], vectors: Vectors) -> Vectors:
        words = sum_rows(self.words_table, features) + self.words.bias
        return blended(words, sum_rows(self.table, features) + self.meaning.logits(vectors * VECTOR_SCALE))


async def train_kinds(models: Encoders, host: Host, check: bool) -> Kinds:
    examples = list(sentences())
    words = [word_features(example.text, example.language) for example in examples]
    vectors = await models.embedder.embed([plain_form(example.text) for example in examples], host)
    labels = np.array([KINDS.index(example.kind) for example in examples])
    by_words, by_meaning = (vectors[:, :0], _WORDS_RECIPE), (vectors * VECTOR_SCALE, _RECIPE)
    if check:
        _cross_validate("words alone", examples, words, *by_words)
        _cross_validate("words and embedding", examples, words, *by_meaning)
    fitted = [fit(inputs, labels, recipe, words) for inputs, recipe in (by_words, by_meaning)]
    return Kinds(*fitted[0], *fitted[1])


def _cross_validate(
    name: str, examples: Sequence[Sentence], words: Sequence[Sequence[int]], inputs: Vectors, recipe: Recipe
) -> None:
    labels = np.array([KINDS.index(example.kind) for example in examples])
    fold = np.array([zlib.crc32(example.line.encode()) % FOLDS for example in examples])
    unseen = np.zeros((len(labels), len(KINDS)), np.float32)
    for held in range(FOLDS):
        seen, rest = np.flatnonzero(fold != held), np.flatnonzero(fold == held)
        network, table = fit(inputs[seen], labels[seen], replace(recipe, members=1), [words[r] for r in seen])
        unseen[rest] = softmax(sum_rows(table, [words[r] for r in rest]) + network.logits(inputs[rest]))
    lasting, chance = labels < len(LASTING), unseen[:, : len(LASTING)].sum(axis=1)
    found = chance >= 0.5
    print(
        f"Kinds by {name}: found {found[lasting].sum()}/{lasting.sum()} lasting sentences,"
        f" took {found[~lasting].sum()}/{(~lasting).sum()} others for lasting"
    )
    for row in np.flatnonzero(abs(chance - lasting) > 0.9):
        print(f"  {examples[row].kind} as {KINDS[unseen[row].argmax()]}: {examples[row].text}")
