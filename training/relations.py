"""Trains the two judges of a (statement, entry) pair: on overlap alone, and with the inference model's verdict."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dreamd.consolidation.encoders import Encoders, Vectors
from dreamd.consolidation.host import Host
from dreamd.consolidation.learning.decisions import ENOUGH_TO_REPLACE
from dreamd.consolidation.learning.kinds import likeliest, plain_form, word_features
from dreamd.consolidation.learning.network import Network, softmax
from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.relations import RELATIONS, features, question, with_inference
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.subjects import Cast
from training.clause_kinds import FOLDS, Kinds
from training.examples import Scene, scenes
from training.fitting import Recipe, fit

_RECIPE = Recipe(len(RELATIONS), units=24, epochs=60, decay=1e-3, dropout=0.05, members=10)


@dataclass(frozen=True)
class _Example:
    pair: Pair
    features: list[float]
    relation: str
    fold: int


async def train_relations(models: Encoders, host: Host, kinds: Kinds, check: bool) -> dict[str, Network]:
    examples = await _examples(models, host, kinds)
    measured = np.array([example.features for example in examples], np.float32)
    labels = np.array([RELATIONS.index(example.relation) for example in examples])
    inferences = await models.judge.infer([question(example.pair) for example in examples], host)
    inputs = {"overlap": measured, "inference": with_inference(measured, inferences)}
    for name in inputs if check else ():
        _cross_validate(name, examples, inputs[name])
    return {name: fit(rows, labels, _RECIPE)[0] for name, rows in inputs.items()}


def _cross_validate(name: str, examples: Sequence[_Example], inputs: Vectors) -> None:
    labels = np.array([RELATIONS.index(example.relation) for example in examples])
    fold, chance = np.array([example.fold for example in examples]), np.zeros(len(examples))
    for held in range(FOLDS):
        network, _ = fit(inputs[fold != held], labels[fold != held], _RECIPE)
        chance[fold == held] = softmax(network.logits(inputs[fold == held]))[:, 1]
    chance *= [example.pair.may_outdate for example in examples]
    outdated, replaced = labels == RELATIONS.index("outdates"), chance >= ENOUGH_TO_REPLACE
    print(
        f"Pairs by {name}: found {replaced[outdated].sum()}/{outdated.sum()} outdated entries,"
        f" took {replaced[~outdated].sum()}/{(~outdated).sum()} true lookalikes for outdated"
    )
    for row in np.flatnonzero(replaced != outdated):
        print(f"  {examples[row].relation} at {chance[row]:.2f}:", " / ".join(question(examples[row].pair)))


async def _examples(models: Encoders, host: Host, kinds: Kinds) -> list[_Example]:
    """Pairs that are not comparable never reach the judges, so they are left out here too."""
    all_scenes = list(scenes())
    said = await models.embedder.embed([plain_form(scene.text) for scene in all_scenes], host)
    chances = kinds.classify([word_features(scene.text, scene.language) for scene in all_scenes], said)
    texts = [entry.statement for scene in all_scenes for entry, _ in scene.entries]
    noted = iter(await models.embedder.embed(texts, host))
    examples = []
    for scene, vector, chance in zip(all_scenes, said, chances, strict=True):
        statement, cast = _statement(scene, chance), Cast()
        for entry, _ in scene.entries:
            cast.meet(entry.statement, scene.language)
        labelled = {
            Pair(statement, Note(entry, scene.language), float(next(noted) @ vector), cast): relation
            for entry, relation in scene.entries
        }
        rivals = [pair for pair in labelled if pair.comparable]
        lookalikes = [pair for pair in rivals if labelled[pair] == "unrelated"]
        meant = [pair for pair in rivals if pair not in lookalikes]
        fold = zlib.crc32(scene.line.encode()) % FOLDS
        # A store often holds a lookalike without the entry that was meant, so each is seen both ways.
        companies = [(pair, lookalikes) for pair in rivals] + [
            (pair, meant[:1]) for pair in lookalikes if meant
        ]
        examples += [
            _Example(pair, features(pair, others), labelled[pair], fold) for pair, others in companies
        ]
    return examples


def _statement(scene: Scene, chances: Vectors) -> Statement:
    language = scene.language
    return Statement(
        scene.text,
        language,
        likeliest(chances),
        chances,
        scene.text,
        scene.context,
        announcement=scene.context if language.has("announcement", scene.context) else "",
        corrects=scene.corrects,
    )
