"""Cheap checks of whether one claim could say all that another does, and what the judge must confirm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.lexicon import cues
from dreamd.consolidation.merging.terms import CONTENT, EXACT, Term, keys, unspaced

_ADDING, _LEAD_INS, _NARROWING = (frozenset(cues(name)) for name in ("adding", "lead_ins", "narrowing"))


@dataclass(frozen=True)
class Overlap:
    """How the part of a keeper that speaks of a duplicate's matter differs from that duplicate."""

    # That part, and whether it is the whole keeper.
    core: str
    whole: bool
    shared: int
    # Words that only the duplicate has, and words that only the core has.
    lost: tuple[Term, ...]
    gained: tuple[Term, ...]
    # Their soft verbs are of different sorts, as "likes" and "uses" are.
    other_verb: bool
    # All else stands in the same order, as in "Likes jazz" and "Likes blues".
    same_frame: bool


def overlap(keeper: Claim, duplicate: Claim) -> Overlap | None:
    """None where they differ in a value, a name, a negation, a direction or a condition."""
    if not duplicate.keys or not keeper.keys:
        return None
    present = keeper.keys | keeper.scope.implied
    lost = [term for term in duplicate.terms if term.kind in CONTENT and term.key not in present]
    if any(term.kind in EXACT for term in lost) or _names_differ(keeper.terms, duplicate.terms):
        return None
    known = duplicate.keys | duplicate.scope.implied
    if any(term.kind == "limiting" and term.key not in known for term in keeper.terms):
        return None
    core = _core(keeper, duplicate, reworded=bool(lost))
    if not core or _negations(core) != _negations(duplicate.terms) or _swapped(core, duplicate.terms):
        return None
    gained = [term for term in core if term.kind in CONTENT and term.key not in known]
    gained = [term for term in gained if not (term is core[0] and term.key == duplicate.subject)]
    if any(term.kind in EXACT for term in gained) or _has_other_subject(core, gained, duplicate):
        return None
    whole = len(core) == len(keeper.terms)
    start = 0 if core[0] is keeper.terms[0] else core[0].start
    end = None if core[-1] is keeper.terms[-1] else keeper.terms[keeper.terms.index(core[-1]) + 1].start
    verbs = [
        {term.key for term in terms if term.kind == "soft"} - {"must"} for terms in (core, duplicate.terms)
    ]
    return Overlap(
        core=keeper.text[start:end].strip(),
        whole=whole,
        shared=len(keys(core) & duplicate.keys),
        lost=tuple(lost),
        gained=tuple(gained),
        other_verb=verbs[0] != verbs[1] and "like" in verbs[0] ^ verbs[1],
        same_frame=_frame(core, gained) == _frame(duplicate.terms, lost),
    )


def _core(keeper: Claim, duplicate: Claim, *, reworded: bool) -> Sequence[Term]:
    """The keeper without the clauses and closing details that only add to the duplicate. Empty if they narrow it."""
    terms = keeper.terms
    hits = _first_mentions(terms, duplicate.keys)
    if not hits:
        return terms
    first, last = terms[hits[0]].clause, terms[hits[-1]].clause
    start = next(at for at, term in enumerate(terms) if term.clause == first)
    end = next((at for at, term in enumerate(terms) if term.clause > last), len(terms))
    if not reworded and (detail := _closing_detail(terms, hits[-1] + 1, end)):
        end = detail
    before, after = terms[:start], terms[end:]
    if before and not _stands_apart(before, terms[start:end], duplicate):
        return terms
    opening = next((term for term in after if term.kind != "join"), None)
    if any(term.text.lower() in _NARROWING for term in after) or (opening and _qualifies(opening, after)):
        return ()
    return terms[start + bool(before) : end]


def _first_mentions(terms: Sequence[Term], wanted: frozenset[str]) -> list[int]:
    first = {term.key: at for at, term in reversed(list(enumerate(terms))) if term.kind in CONTENT}
    return sorted(at for key, at in first.items() if key in wanted)


def _closing_detail(terms: Sequence[Term], start: int, end: int) -> int | None:
    """Where "named Biscuit" starts in "Has a dog named Biscuit", or "16" in "Runs on Postgres 16"."""
    for at in range(start, end):
        term = terms[at]
        is_version = term.kind == "number" and terms[at - 1].kind == "name" and at == end - 1
        if is_version or (
            term.text.lower() in _ADDING and keys(terms[at:end]) and not _negations(terms[:at])
        ):
            return at
        if term.kind in CONTENT or term.kind == "link":
            break
    return None


def _qualifies(opening: Term, after: Sequence[Term]) -> bool:
    """Whether what follows reads as "(staging)" or ", for Python files" does."""
    aside = [term for term in after if term.clause == opening.clause and term.kind != "join"]
    word = opening.text.lower()
    return (word in _LEAD_INS and word not in _ADDING) or all(term.kind == "scoping" for term in aside)


def _stands_apart(before: Sequence[Term], clause: Sequence[Term], duplicate: Claim) -> bool:
    """Whether a later clause takes neither a condition nor a subject from those before it."""
    known = duplicate.keys | duplicate.scope.implied | {duplicate.subject}
    if {before[0].text.lower(), before[-1].text.lower()} & _LEAD_INS or _negations(before):
        return False
    if any(term.kind == "scoping" and term.key not in known for term in before):
        return False
    if any(term.text.lower() in _NARROWING or term.text == ":" for term in before):
        return False
    has_subject = any(term.kind == "equals" for term in clause[2:])
    return has_subject or before[0].kind in ("soft", "equals") or before[0].key in known


def _has_other_subject(core: Sequence[Term], gained: Sequence[Term], duplicate: Claim) -> bool:
    """ "Ines lives in Porto" does not repeat "Lives in Porto", nor "Unit tests use X" "Tests use X"."""
    rest = [term for term in core if term not in gained]
    leads = bool(gained) and gained[0] is core[0] and bool(rest)
    return leads and [term.key for term in rest] == [term.key for term in duplicate.terms] and len(rest) > 1


def _names_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Daniel and Daniele share a stem."""
    spelt = {term.key: term for term in one if term.text.istitle() and term.kind in ("name", "word")}
    return any(
        (twin := spelt.get(term.key))
        and term.kind == twin.kind == "name"
        and term.text.lower().rstrip("s") != twin.text.lower().rstrip("s")
        for term in other
    )


def _negations(terms: Sequence[Term]) -> int:
    return sum(term.kind == "negation" for term in terms)


def _frame(terms: Sequence[Term], without: Sequence[Term]) -> list[str]:
    frame = ["" if term in without else term.key for term in terms]
    return [key for at, key in enumerate(frame) if key or at == 0 or frame[at - 1]]


def _swapped(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether two terms have changed roles, as in "A owes B" and "B owes A". The judge often misses this."""
    numbers = [[term.key for term in terms if term.kind == "number"] for terms in (one, other)]
    if numbers[0] != numbers[1] and Counter(numbers[0]) == Counter(numbers[1]):
        return True
    here, there = _positions(one), _positions(other)
    for x, y in combinations([key for key in here if key in there], 2):
        between = one[here[x] + 1 : here[y]]
        if len(between) == 1 and between[0].kind in ("equals", "join"):
            continue
        for side in (-1, 1):
            roles = _beside(one, here[x], side), _beside(one, here[y], side)
            if roles[0] != roles[1] and roles == (
                _beside(other, there[y], side),
                _beside(other, there[x], side),
            ):
                if not any(_is_symmetric(one, here[key], side) for key in (x, y)) or len(numbers[0]) > 1:
                    return True
    return False


def _is_symmetric(terms: Sequence[Term], at: int, side: int) -> bool:
    return (
        0 <= at + side < len(terms)
        and terms[at + side].kind == "equals"
        and not unspaced(terms[at + side].text)
    )


def _positions(terms: Sequence[Term]) -> dict[str, int]:
    counts = Counter(term.key for term in terms)
    return {term.key: at for at, term in enumerate(terms) if term.kind in CONTENT and counts[term.key] == 1}


def _beside(terms: Sequence[Term], at: int, side: int) -> str:
    return terms[at + side].key if 0 <= at + side < len(terms) else ""
