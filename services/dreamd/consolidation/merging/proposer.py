"""Proposes merges for entries that repeat each other, and lists those that disagree."""

import asyncio

from dreamd.consolidation.encoders import Encoders
from dreamd.consolidation.merging.claims import Claim, claims_of
from dreamd.consolidation.merging.conflicts import disagreements
from dreamd.consolidation.merging.duplicates import Duplicates
from dreamd.consolidation.merging.places import Places
from dreamd.consolidation.proposals import Merge, Proposal, Remove
from dreamd.consolidation.proposer import Brief, Proposed
from dreamd.contracts.report import Conflict, Evidence

# Raise it when a rule or a cue word changes, so that settled stores are looked at again.
_RULES = 3

_OUTDATED = "A later entry contradicts this one."
_UNSETTLED = "These entries disagree, and nothing shows which of them holds."


class Merger:
    def __init__(self, models: Encoders) -> None:
        self._models = models
        self.recipe = f"merging:{_RULES} {models.identity}"

    async def propose(self, brief: Brief) -> Proposed:
        host, embedder = brief.host, self._models.embedder
        claims = await asyncio.to_thread(claims_of, brief.entries)
        fresh = {claim.number for claim in claims if claim.entry.id not in brief.reviewed}
        if len(claims) < 2:
            return Proposed()
        host.progress("merging", 0, len(claims))
        vectors = await embedder.embed([claim.entry.statement for claim in claims], host)
        places = await Places.of(claims, vectors, embedder, host)
        duplicates = Duplicates(claims, vectors, places)
        await duplicates.find(fresh, self._models, host)
        proposals: list[Proposal] = [_merge(*group) for group in duplicates.by_keeper().items()]
        conflicts: list[Conflict] = []
        for pair in await disagreements(duplicates.standing(), places, self._models.judge, host):
            if ages := pair.by_age(brief.lineage):
                older, newer = ages
                proposals.append(Remove(older.entry, evidence=(_cite(newer),), reason=_OUTDATED))
            else:
                conflicts.append(Conflict(reason=_UNSETTLED, evidence=[_cite(pair.one), _cite(pair.other)]))
        host.progress("merging", len(claims), len(claims))
        return Proposed(proposals, conflicts)


def _cite(claim: Claim) -> Evidence:
    return Evidence(quote=claim.entry.source.strip(), path=claim.entry.path)


def _merge(keeper: Claim, dropped: list[Claim]) -> Merge:
    exact = all(claim.wording == keeper.wording for claim in dropped)
    reason = "The same entry stood more than once." if exact else "Another entry says all that this one did."
    return Merge(keeper.entry, tuple(claim.entry for claim in dropped), reason=reason)
