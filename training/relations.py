"""Trains the two judges of a (statement, entry) pair: on overlap alone, and with the inference model's verdict."""

import numpy as np

from dreamd.consolidation.encoders import Encoders
from dreamd.consolidation.host import Host
from dreamd.consolidation.learning.comparison import RELATIONS, Pair, with_inference
from dreamd.consolidation.learning.decisions import ENOUGH_TO_REPLACE
from dreamd.consolidation.learning.kinds import plain_form, word_features
from dreamd.consolidation.learning.network import Network, softmax
from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.statements import Statement, likeliest
from dreamd.consolidation.learning.subjects import Cast
from training.clause_kinds import FOLDS, Kinds
from training.examples import scenes
from training.fitting import Recipe, fit

_RECIPE = Recipe(len(RELATIONS), units=24, epochs=60, decay=1e-3, dropout=0.05, members=4)


async def train_relations(models: Encoders, host: Host, kinds: Kinds, misses: bool) -> dict[str, Network]:
    pairs, rows, relations, folds = await _pairs(models, host, kinds)
    features, labels, fold = np.array(rows, np.float32), np.array(relations), np.array(folds)
    inferred = with_inference(features, await models.judge.infer([pair.question for pair in pairs], host))
    outdated = labels == RELATIONS.index("outdates")
    networks = {}
    for name, inputs in (("overlap", features), ("inference", inferred)):
        unseen = np.zeros((len(labels), len(RELATIONS)), np.float32)
        for held in range(FOLDS):
            network, _ = fit(inputs[fold != held], labels[fold != held], _RECIPE)
            unseen[fold == held] = softmax(network.logits(inputs[fold == held]))
        replaced = unseen[:, 1] >= ENOUGH_TO_REPLACE
        print(
            f"Pairs by {name}, cross-validated: outdated entries found {replaced[outdated].sum()}"
            f"/{outdated.sum()}, true ones taken for outdated {replaced[~outdated].sum()}/{(~outdated).sum()}"
        )
        networks[name], _ = fit(inputs, labels, _RECIPE)
    for row in np.flatnonzero(replaced != outdated) if misses else ():
        print(f"  {RELATIONS[labels[row]]} at {unseen[row, 1]:.2f}:", " / ".join(pairs[row].question))
    return networks


async def _pairs(
    models: Encoders, host: Host, kinds: Kinds
) -> tuple[list[Pair], list[list[float]], list[int], list[int]]:
    """Pairs with different subjects never reach the judges, so they are left out here too."""
    examples = list(scenes())
    said = await models.embedder.embed([plain_form(scene.text) for scene in examples], host)
    chances = kinds.classify([word_features(scene.text, scene.language) for scene in examples], said)
    noted = iter(await models.embedder.embed([e.statement for s in examples for e, _ in s.entries], host))
    pairs, rows, labels, folds = [], [], [], []
    for number, (scene, vector, chance) in enumerate(zip(examples, said, chances, strict=True)):
        statement = Statement(
            scene.text, scene.language, likeliest(chance), chance, scene.text, scene.context
        )
        cast = Cast()
        for entry, _ in scene.entries:
            cast.meet(entry.statement, scene.language)
        labelled = {
            Pair(statement, Note(entry, scene.language), float(next(noted) @ vector), cast): relation
            for entry, relation in scene.entries
        }
        rivals = [pair for pair in labelled if not pair.other_subject]
        for pair in rivals:
            # A store often holds the lookalike without the entry that was meant, so each is also seen alone.
            for others in (rivals, [other for other in rivals if labelled[other] == "unrelated"]):
                if others is rivals or len(others) < len(rivals):
                    pairs.append(pair)
                    rows.append(pair.features(others))
                    labels.append(RELATIONS.index(labelled[pair]))
                    folds.append(number % FOLDS)
    return pairs, rows, labels, folds
