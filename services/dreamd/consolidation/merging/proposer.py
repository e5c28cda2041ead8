"""Proposes merges for entries that repeat each other, and lists those that disagree."""

import asyncio

from dreamd.consolidation.encoders import Encoders
from dreamd.consolidation.merging.claims import Claim, claims_of
from dreamd.consolidation.merging.duplicates import Duplicates
from dreamd.consolidation.merging.places import Places
from dreamd.consolidation.proposals import Merge
from dreamd.consolidation.proposer import Brief, Proposed

# Raise it when a rule or a cue word changes, so that settled stores are looked at again.
_RULES = 1


class Merger:
    def __init__(self, models: Encoders) -> None:
        self._models = models
        self.recipe = f"merging:{_RULES} {models.identity}"

    async def propose(self, brief: Brief) -> Proposed:
        host, embedder = brief.host, self._models.embedder
        claims = await asyncio.to_thread(claims_of, brief.entries)
        fresh = {claim.number for claim in claims if claim.entry.id not in brief.reviewed}
        if len(claims) < 2 or not fresh:
            return Proposed()
        host.progress("merging", 0, len(claims))
        vectors = await embedder.embed([claim.entry.statement for claim in claims], host)
        places = await Places.of(claims, vectors, embedder, host)
        duplicates = Duplicates(claims, vectors, places)
        await duplicates.find(fresh, self._models, host)
        host.progress("merging", len(claims), len(claims))
        return Proposed([_merge(keeper, dropped) for keeper, dropped in duplicates.by_keeper().items()])


def _merge(keeper: Claim, dropped: list[Claim]) -> Merge:
    exact = all(claim.wording == keeper.wording for claim in dropped)
    reason = "The same entry stood more than once." if exact else "Another entry says all that this one did."
    return Merge(keeper.entry, tuple(claim.entry for claim in dropped), reason=reason)
