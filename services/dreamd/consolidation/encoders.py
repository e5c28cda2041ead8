"""The local models, as a consolidation sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dreamd.consolidation.host import Host

Vectors = NDArray[np.float32]


class Inference(NamedTuple):
    """How likely a premise is to prove, to leave open and to rule out a hypothesis. They sum to one."""

    entailment: float
    neutral: float
    contradiction: float


# The answer for a pair that is too long to read whole: the half that was cut could reverse any verdict.
UNJUDGED = Inference(entailment=0.0, neutral=1.0, contradiction=0.0)


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the vectors might."""

    async def embed(self, texts: Sequence[str], host: Host) -> Vectors:
        """One row of unit length a text, so a dot product is a cosine.

        Results are cached and tokens are spent through `host`. Each call asks the cache once, so pass many texts.
        """


class Judge(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the verdicts might."""

    async def infer(self, pairs: Sequence[tuple[str, str]], host: Host) -> list[Inference]:
        """Natural language inference on each (premise, hypothesis), or `UNJUDGED`.

        Cached and counted as `Embedder.embed` is, at about ten times the cost: run cheap checks first.
        """


@dataclass(frozen=True)
class Encoders:
    embedder: Embedder
    judge: Judge

    @property
    def identity(self) -> str:
        """For fingerprints: a store that other models consolidated is worth another look."""
        return f"{self.embedder.identity} {self.judge.identity}"
