"""Finds entries that give one thing two values, or that affirm and deny the same."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from dreamd.consolidation.encoders import Judge
from dreamd.consolidation.host import Host
from dreamd.consolidation.lineage import Lineage
from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.lexicon import cues
from dreamd.consolidation.merging.places import Places
from dreamd.consolidation.merging.roles import negations, swapped
from dreamd.consolidation.merging.terms import CONTENT, Term, keys, read_terms

# The least contradiction for listing a pair, and for removing one of it.
_LIKELY, _SURE = 0.5, 0.9
_DEFINITE = tuple(f"{word} " for word in cues("definite"))
_AS_OF = "|".join(map(re.escape, cues("as_of")))
_DAY = r"(\d{4})[-/年](\d\d?)[-/月](\d\d?)日?"
_STAMP = re.compile(rf"\(?(?:(?:{_AS_OF}):? ?{_DAY}|{_DAY} ?(?:{_AS_OF}))[,)]?|\({_DAY}\)", re.IGNORECASE)


@dataclass(frozen=True)
class Disagreement:
    one: Claim
    other: Claim
    # One denies the other, or both say what something is. Otherwise both might hold: "Takes it at 8", "at 20".
    exclusive: bool

    def by_age(self, lineage: Lineage) -> tuple[Claim, Claim] | None:
        """The older and the newer, where their own dates or the times they were said prove it."""
        stamps = [_stamp(claim.text) for claim in (self.one, self.other)]
        said = [lineage.said.get(claim.entry.fingerprint) for claim in (self.one, self.other)]
        if stamps[0] and stamps[1]:
            gap = (stamps[1] - stamps[0]).total_seconds()
        elif said[0] and said[1]:
            gap = said[1].timestamp() - said[0].timestamp()
        else:
            return None
        older, newer = (self.one, self.other) if gap > 0 else (self.other, self.one)
        return (
            (older, newer) if gap and self.exclusive and older.removable and not older.entry.detail else None
        )


async def disagreements(
    claims: Sequence[Claim], places: Places, judge: Judge, host: Host
) -> list[Disagreement]:
    suspects = await asyncio.to_thread(lambda: list(_suspects(claims, places)))
    answers = await judge.infer([(_unstamped(pair.one), _unstamped(pair.other)) for pair in suspects], host)
    return [
        replace(pair, exclusive=pair.exclusive and answer.contradiction >= _SURE)
        for pair, answer in zip(suspects, answers, strict=True)
        if answer.contradiction >= _LIKELY
    ]


def _suspects(claims: Sequence[Claim], places: Places) -> Iterator[Disagreement]:
    """Pairs with the same words around one slot. Three or more with those words are a list, not a dispute."""
    fillers: dict[object, list[tuple[Claim, str, bool]]] = defaultdict(list)
    for claim in claims:
        if claim.terms and not claim.entry.columns and not claim.is_step:
            terms = read_terms(_unstamped(claim)) if _STAMP.search(claim.text) else claim.terms
            for frame, filler, exclusive in _slots(terms, definite=claim.wording.startswith(_DEFINITE)):
                fillers[frame, claim.scope.binding].append((claim, filler, exclusive))
    for found in fillers.values():
        match found:
            case [(one, mine, exclusive), (other, theirs, also)] if mine != theirs and places.agree(
                one, other
            ):
                if not swapped(one.terms, other.terms):
                    yield Disagreement(one, other, exclusive and also)


def _slots(terms: Sequence[Term], *, definite: bool) -> Iterator[tuple[object, str, bool]]:
    """The rest of the statement, what fills the slot, and whether only one thing can."""
    simple = len({term.clause for term in terms}) == 1
    likes = any(term.key == "like" for term in terms)
    if simple and keys(terms):
        verbs = frozenset(term.key for term in terms if term.kind == "soft") - {"must"}
        yield (keys(terms), verbs), str(negations(terms)), True
    content = [term for term in terms if term.kind in CONTENT]
    value = _closing_value(content)
    if value and len(value) < len(content) and not likes and not negations(terms):
        before = terms[terms.index(value[0]) - 1]
        defined = before.kind == "equals" and before.key not in ("are", ":")
        if defined or value[0].kind == "number":
            rest = keys(term for term in content if term not in value)
            # There is one "the owner", but "her son" may be one of several.
            exclusive = defined and simple and (definite or value[0].kind == "number")
            yield (rest, value[0].kind), " ".join(term.key for term in value), exclusive


def _closing_value(content: Sequence[Term]) -> Sequence[Term]:
    """The name that ends a statement, or a number among its last words. An early one says which thing is meant."""
    start = len(content)
    while start and content[start - 1].kind == "name":
        start -= 1
    return content[start:] or [term for term in content[1:][-3:] if term.kind == "number"][-1:]


def _unstamped(claim: Claim) -> str:
    return _STAMP.sub("", claim.text).strip()


def _stamp(text: str) -> date | None:
    found = _STAMP.search(text)
    try:
        return date(*map(int, filter(None, found.groups()))) if found else None
    except ValueError:
        return None
