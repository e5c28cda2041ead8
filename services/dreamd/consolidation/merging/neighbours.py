"""Which claims are worth comparing: a bounded number for each, so that the work grows with the store."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.merging.claims import Claim

_NEAREST = 6
_LEAST_COSINE = 0.6
# A word that more claims than this share does not single any out.
_RARE = 12
# Rows of the similarity matrix that exist at once.
_BLOCK = 256

Pair = tuple[int, int]


async def neighbours(claims: Sequence[Claim], vectors: Vectors, fresh: Collection[int]) -> set[Pair]:
    """Numbers of claims that are near in meaning or share a rare word, of which one at least is `fresh`."""
    numbers = np.array([claim.number for claim in claims])
    searched = vectors[numbers]
    asking = [at for at, claim in enumerate(claims) if claim.number in fresh]
    pairs = await asyncio.to_thread(_sharing_words, claims)
    for start in range(0, len(asking), _BLOCK):
        near = await asyncio.to_thread(_nearest, searched, asking[start : start + _BLOCK])
        pairs.update((claims[one].number, claims[other].number) for one, other in near)
    return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1] and any(n in fresh for n in pair)}


def _nearest(vectors: Vectors, rows: list[int]) -> list[Pair]:
    cosines = vectors[rows] @ vectors.T
    pairs: list[Pair] = []
    for row, to_all in zip(rows, cosines, strict=True):
        close = np.flatnonzero(to_all >= _LEAST_COSINE)
        best = close[np.argsort(-to_all[close], kind="stable")[: _NEAREST + 1]]
        pairs += ((row, other) for other in best.tolist())
    return pairs


def _sharing_words(claims: Sequence[Claim]) -> set[Pair]:
    """Finds a short entry inside a long one, whose vector is about other things too."""
    holders: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        for key in claim.keys:
            holders[key].append(claim)
    pairs: set[Pair] = set()
    for claim in claims:
        shared = [key for key in claim.keys if len(holders[key]) > 1]
        if shared and len(others := holders[min(shared, key=lambda key: (len(holders[key]), key))]) <= _RARE:
            alike = (other for other in others if 2 * len(claim.keys & other.keys) >= len(claim.keys))
            pairs.update((claim.number, other.number) for other in alike)
    return pairs
