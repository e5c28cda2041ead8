"""What the small verbs of two statements say. The judge takes "can work" for "works", and "is" for "has"."""

from collections.abc import Sequence

from dreamd.consolidation.merging.terms import Term

# Unlike "uses", these say something that another verb in their place would not.
_TELLING = frozenset({"work", "place", "have"})
_MOODS = frozenset({"able", "will"})


def _verbs(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms if term.kind == "soft"}


def moods_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether only one says "can" or "will", or one is what the other has."""
    moods = [{term.key for term in terms if term.kind != "word"} & _MOODS for terms in (one, other)]
    openings = {"is" if terms[0].kind == "equals" else terms[0].key for terms in (one, other)}
    rests = [[term.text.lower() for term in terms[1:]] for terms in (one, other)]
    return moods[0] != moods[1] or (openings == {"is", "have"} and rests[0] == rests[1])


def verbs_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    mine, theirs = _verbs(one) - {"must"}, _verbs(other) - {"must"}
    return bool(mine and theirs and mine.isdisjoint(theirs))


def drops_a_verb(core: Sequence[Term], duplicate: Sequence[Term]) -> bool:
    """Whether another word may stand for the duplicate's verb: "Applied to" for "Works at"."""
    return not _verbs(core) and not _TELLING.isdisjoint(_verbs(duplicate))


def plain_verbs(terms: Sequence[Term]) -> int:
    """Where the duplicate has one more, the gained word is the exact verb: "brews coffee" for "makes coffee"."""
    return sum(term.kind == "soft" and term.key not in ("like", "must") for term in terms)


def counts_a_wish(terms: Sequence[Term]) -> bool:
    """As "Wants two kids" does, which is not "2 kids"."""
    return len(terms) > 1 and terms[0].key in ("like", "must") and terms[1].kind == "number"
