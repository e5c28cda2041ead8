"""Finds the entries that another entry makes redundant."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from dreamd.consolidation.encoders import Encoders, Vectors
from dreamd.consolidation.host import Host
from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.coverage import overlap
from dreamd.consolidation.merging.judging import Candidate, confirmed
from dreamd.consolidation.merging.neighbours import Pair, neighbours
from dreamd.consolidation.merging.places import Places

# A line that stands in more places than this is part of a template, and belongs in each.
_MOST_PLACES = 4
# Pairs checked between two chances to cancel.
_STEP = 1000


class Duplicates:
    """One dream's search. Each duplicate is checked against the very entry that stays, never through a chain."""

    def __init__(self, claims: Sequence[Claim], vectors: Vectors, places: Places) -> None:
        self._claims, self._vectors, self._places = claims, vectors, places
        self.dropped_for: dict[Claim, Claim] = {}

    def standing(self) -> list[Claim]:
        return [claim for claim in self._claims if claim not in self.dropped_for]

    async def find(self, fresh: Collection[int], models: Encoders, host: Host) -> None:
        """Goes on until nothing is left, since a removal makes room among a claim's nearest neighbours."""
        await asyncio.to_thread(self._drop_copies)
        seen: set[Pair] = set()
        while fresh:
            pairs = sorted(await neighbours(self.standing(), self._vectors, fresh) - seen)
            seen.update(pairs)
            options: list[list[Candidate]] = []
            for start in range(0, len(pairs), _STEP):
                some = pairs[start : start + _STEP]
                options += await asyncio.to_thread(list, filter(None, map(self._candidates, some)))
            passed = set(await confirmed([first for first, *_ in options], models, host))
            retries = [second for first, *rest in options if first not in passed for second in rest]
            passed.update(await confirmed(retries, models, host))
            dropped = await asyncio.to_thread(self._drop, [(one.keeper, one.duplicate) for one in passed])
            fresh = {number for pair in seen if not dropped.isdisjoint(pair) for number in pair} - dropped

    def _drop_copies(self) -> None:
        copies: dict[str, dict[object, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        for claim in self._claims:
            copies[claim.wording][claim.place, claim.entry.columns].append(claim)
        for by_place in copies.values():
            keepers = []
            for same in by_place.values():
                keeper, *others = sorted(same, key=self._places.rank) if len(same) > 1 else same
                self._drop((keeper, other) for other in others if _may_drop(keeper, other))
                keepers.append(keeper)
            if 1 < len(keepers) <= _MOST_PLACES:
                ranked = combinations(sorted(keepers, key=self._places.rank), 2)
                self._drop(pair for pair in ranked if _may_drop(*pair) and self._places.agree(*pair))

    def _candidates(self, pair: Pair) -> list[Candidate]:
        """Each way round that passes the cheap checks, the better keeper first."""
        one, other = (self._claims[number] for number in pair)
        if one.wording == other.wording or one.entry.columns or not self._places.agree(one, other):
            return []
        cosine = float(self._vectors[one.number] @ self._vectors[other.number])
        one, other = sorted((one, other), key=self._places.rank)
        found: list[Candidate] = []
        for keeper, duplicate in ((one, other), (other, one)):
            shared = overlap(keeper, duplicate)
            if not shared or not _may_drop(keeper, duplicate):
                continue
            # Turned round, a pair with words to lose would face the same questions again.
            if not (found and shared.lost and not shared.anchored):
                found.append(Candidate(keeper, duplicate, shared, cosine, reversed=keeper is other))
        return found

    def _drop(self, pairs: Iterable[tuple[Claim, Claim]]) -> set[int]:
        dropped = set()
        for keeper, duplicate in sorted(pairs, key=lambda pair: [self._places.rank(claim) for claim in pair]):
            if keeper not in self.dropped_for and duplicate not in self.dropped_for:
                self.dropped_for[duplicate] = keeper
                dropped.add(duplicate.number)
        return dropped

    def by_keeper(self) -> dict[Claim, list[Claim]]:
        groups: dict[Claim, list[Claim]] = defaultdict(list)
        for duplicate, keeper in sorted(self.dropped_for.items(), key=lambda pair: pair[0].number):
            while keeper in self.dropped_for:
                keeper = self.dropped_for[keeper]
            groups[keeper].append(duplicate)
        return groups


def _may_drop(keeper: Claim, duplicate: Claim) -> bool:
    return duplicate.removable and keeper.holds_the_extras_of(duplicate)
