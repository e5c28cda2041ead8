"""Asks the models about the pairs that passed the cheap checks."""

from collections.abc import Sequence
from dataclasses import dataclass

from dreamd.consolidation.encoders import Encoders
from dreamd.consolidation.host import Host
from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.coverage import Overlap
from dreamd.consolidation.merging.terms import spell

# Least entailments. The more that the words agree, the less is asked of the judge, which doubts terse notes.
_POSSIBLE, _LIKELY, _SURE, _CERTAIN = 0.35, 0.5, 0.9, 0.97
# The least cosine of two statements with different words, and of the words in which they differ. The judge
# overlooks an exchanged word in a reordered sentence, and "requests" and "responses" are at 0.55.
_REWORDED_COSINE = 0.5
_SYNONYM_COSINE = 0.75
# Of both, where one word stands in another's place.
_IN_PLACE_COSINE = 0.93


@dataclass(frozen=True)
class Candidate:
    keeper: Claim
    duplicate: Claim
    overlap: Overlap
    cosine: float
    # The entry that should have stayed did not pass as the keeper, so this is the other way round.
    reversed: bool


async def confirmed(candidates: Sequence[Candidate], models: Encoders, host: Host) -> list[Candidate]:
    """Each question is asked only of those that passed the one before."""
    plausible = await _plausible(candidates, models, host)
    passed = [one for one in plausible if one.overlap.shorthand]
    standing = [(one, _questions(one)) for one in plausible if not one.overlap.shorthand]
    while standing:
        answers = await models.judge.infer([questions[0][:2] for _, questions in standing], host)
        standing = [
            (one, questions[1:])
            for (one, questions), answer in zip(standing, answers, strict=True)
            if answer.entailment >= questions[0][2]
        ]
        passed += (one for one, questions in standing if not questions)
        standing = [(one, questions) for one, questions in standing if questions]
    return passed


def _questions(candidate: Candidate) -> list[tuple[str, str, float]]:
    """Premise, hypothesis and the least entailment.

    The duplicate must also entail the keeper's core, or "Likes tea" would be lost to "Likes green tea".
    """
    overlap = candidate.overlap
    keeper, duplicate = candidate.keeper.entry.statement, overlap.duplicate
    if overlap.in_place:
        forward, back = _CERTAIN, _CERTAIN
    elif overlap.doubtful or (overlap.lost and overlap.gained and not overlap.anchored):
        forward, back = _SURE, _SURE
    elif overlap.lost:
        forward, back = _SURE, _POSSIBLE
    elif overlap.gained:
        forward, back = _SURE if candidate.reversed else _LIKELY, _POSSIBLE
    else:
        return [(keeper, duplicate, _LIKELY)]
    questions = [(duplicate, overlap.core, back), (keeper, duplicate, forward)]
    return sorted(questions, key=lambda question: -question[2])


async def _plausible(candidates: Sequence[Candidate], models: Encoders, host: Host) -> list[Candidate]:
    """Where each has words that the other lacks, those must be alike."""
    close = [one for one in candidates if not one.overlap.lost or one.cosine >= _least(one, _REWORDED_COSINE)]
    exchanged = [one for one in close if one.overlap.lost and one.overlap.gained]
    phrases = [spell(terms).lower() for one in exchanged for terms in (one.overlap.lost, one.overlap.gained)]
    vectors = await models.embedder.embed(phrases, host)
    alike = [
        one
        for one, lost, gained in zip(exchanged, vectors[::2], vectors[1::2], strict=True)
        if lost @ gained >= _least(one, _SYNONYM_COSINE)
    ]
    return [one for one in close if not (one.overlap.lost and one.overlap.gained)] + alike


def _least(candidate: Candidate, cosine: float) -> float:
    return _IN_PLACE_COSINE if candidate.overlap.in_place else cosine
