"""Trains on the examples with the configured local models, and rewrites the package's weights."""

import argparse
import asyncio
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from benchmarks.quality.host import ResultCache, ScoringHost
from dreamd.consolidation import learning
from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.kinds import PROBE
from dreamd.consolidation.learning.network import WEIGHTS_FILE
from dreamd.models.local import load_local_models
from training.clause_gaps import train_gaps
from training.clause_kinds import train_kinds
from training.relations import train_relations


async def train(cache: Path | None, check: bool) -> dict[str, Vectors]:
    models, host = load_local_models(), ScoringHost(ResultCache(cache) if cache else None)
    kinds = await train_kinds(models, host, check)
    relations = await train_relations(models, host, kinds, check)
    weights = {"probe": (await models.embedder.embed([PROBE], host))[0]}
    weights |= {
        "words.table": kinds.words_table,
        "words.bias": kinds.words.bias,
        "meaning.table": kinds.table,
    }
    weights |= train_gaps()
    for name, network in {"meaning": kinds.meaning, **relations}.items():
        weights |= {f"{name}.{part}": array for part, array in asdict(network).items()}
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--cache", type=Path, help="keep the local models' results in this file")
    parser.add_argument("--check", action="store_true", help="also cross-validate, and print what went wrong")
    arguments = parser.parse_args()
    weights = asyncio.run(train(arguments.cache, arguments.check))
    path = Path(learning.__file__).with_name(WEIGHTS_FILE)
    halved = {name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}
    save_file(halved, path, metadata={"version": "1"})
    path.chmod(0o644)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
