"""How a check says no, or that it cannot tell."""

from dataclasses import dataclass

from dreamd.consolidation.encoders import Inference


class Refused(Exception):
    """A proposal failed a check. The reason holds no memory text."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code, self.reason = code, reason


@dataclass(frozen=True)
class Doubt:
    """A question that words alone do not settle, for the inference model. Each bound must hold."""

    premise: str
    hypothesis: str
    refusal: Refused
    least_entailment: float = 0.0
    least_contradiction: float = 0.0
    most_contradiction: float = 1.0

    def cleared_by(self, inference: Inference) -> bool:
        return (
            inference.entailment >= self.least_entailment
            and self.least_contradiction <= inference.contradiction <= self.most_contradiction
        )
