"""Finds the part of a fuller statement that a shorter one may repeat."""

from collections.abc import Sequence
from itertools import groupby

from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.lexicon import cues
from dreamd.consolidation.merging.roles import negations
from dreamd.consolidation.merging.terms import CONTENT, Term, keys

_ADDING, _LEAD_INS, _NARROWING = (frozenset(cues(name)) for name in ("adding", "lead_ins", "narrowing"))


def core_of(keeper: Claim, duplicate: Claim, *, reworded: bool) -> Sequence[Term]:
    """The keeper without what only adds to the duplicate. Empty if the rest narrows it instead."""
    terms = keeper.terms
    hits = _first_mentions(terms, duplicate.keys)
    if not hits:
        return terms
    first, last = terms[hits[0]].clause, terms[hits[-1]].clause
    start = next(at for at, term in enumerate(terms) if term.clause == first)
    end = next((at for at, term in enumerate(terms) if term.clause > last), len(terms))
    if not reworded:
        end = _closing_detail(terms, hits[-1] + 1, end) or end
    before, core, after = terms[:start], terms[start + bool(start) : end], terms[end:]
    if before and not _stands_apart(before, core, duplicate):
        return terms
    if _narrows(after):
        return ()
    opening_verbs = [term for term in before[:1] if term.kind == "soft"]
    core = [*opening_verbs, *core] if all(term.kind in CONTENT for term in core) else core
    return core if reworded else _without_versions(_without_other_items(core, duplicate), duplicate)


def _without_versions(core: Sequence[Term], duplicate: Claim) -> Sequence[Term]:
    """Leaves "Runs on Postgres" of "Runs on Postgres 16"."""
    if negations(core) or any(term.kind == "number" for term in duplicate.terms):
        return core
    versions = [
        number
        for name, number, after in zip(core, core[1:], [*core[2:], None], strict=False)
        if name.kind == "name" and number.kind == "number" and (not after or after.kind in ("link", "join"))
    ]
    return [term for term in core if term not in versions]


def _first_mentions(terms: Sequence[Term], wanted: frozenset[str]) -> list[int]:
    first = {term.key: at for at, term in reversed(list(enumerate(terms))) if term.kind in CONTENT}
    return sorted(at for key, at in first.items() if key in wanted)


def _closing_detail(terms: Sequence[Term], start: int, end: int) -> int | None:
    """Where "named Biscuit" starts in "Has a dog named Biscuit"."""
    for at in range(start, end):
        term = terms[at]
        word, detail = term.text.lower(), terms[at:end]
        # "at Norrfly" adds, and "at parties" narrows.
        is_definite = word not in _LEAD_INS or any(later.kind in ("name", "number") for later in detail)
        if word in _ADDING and is_definite and keys(detail) and not negations(terms[:end]):
            return at
        if term.kind in CONTENT or term.kind == "link":
            break
    return None


def _narrows(after: Sequence[Term]) -> bool:
    """Whether what follows reads as "(staging)", ", for Python files" or "but not on Fridays" does."""
    words = [term for term in after if term.kind != "join"]
    if not words:
        return False
    aside = [term for term in words if term.clause == words[0].clause]
    return (
        any(term.text.lower() in _NARROWING for term in after)
        or not _LEAD_INS.isdisjoint({words[0].text.lower(), words[-1].text.lower()} - _ADDING)
        or all(term.kind == "scoping" for term in aside)
    )


def _stands_apart(before: Sequence[Term], clause: Sequence[Term], duplicate: Claim) -> bool:
    """Whether a later clause takes neither a condition nor a subject from those before it."""
    known = duplicate.understood | {duplicate.subject}
    if {before[0].text.lower(), before[-1].text.lower()} & _LEAD_INS or negations(before):
        return False
    if any(term.kind == "scoping" and term.key not in known for term in before):
        return False
    if any(term.text.lower() in _NARROWING or term.text == ":" for term in before):
        return False
    has_subject = any(term.kind == "equals" for term in clause[1:])
    return has_subject or before[0].kind in ("soft", "equals") or before[0].key in known


def _without_other_items(core: Sequence[Term], duplicate: Claim) -> Sequence[Term]:
    """Leaves "Speaks German" of "Speaks Polish, Czech and German"."""
    *earlier, last = [list(clause) for _, clause in groupby(core, key=lambda term: term.clause)]
    if not earlier or negations(core) or not all(term.key in duplicate.keys for term in last[1:]):
        return core
    head = earlier[0]
    while head and head[-1].kind in ("word", "name") and head[-1].key not in duplicate.keys:
        head = head[:-1]
    shortened = [*head, *last[1:]]
    return shortened if head != earlier[0] and keys(shortened) == duplicate.keys else core
