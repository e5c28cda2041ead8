"""What the small verbs of two statements say. The judge takes "can work" for "works", and "is" for "has"."""

from collections.abc import Sequence
from itertools import pairwise

from dreamd.consolidation.merging.lexicon import cues
from dreamd.consolidation.merging.terms import Term

# Unlike "uses", these say something that another verb in their place would not.
_TELLING = frozenset({"work", "place", "have"})
_MOODS = frozenset({"able", "will"})
_WISHES = frozenset(cues("wishes"))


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


def replaces_a_verb(terms: Sequence[Term], own: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether one of its `own` words may stand for the other's verb: "Applied to" for "Works at"."""
    if not own:
        return False
    # 通过 is "by way of", but in 通过率 it is "to pass".
    links = {term.key for term in other if term.kind == "link" and len(term.key) > 1 and term.key >= "一"}
    if links - {term.key for term in terms}:
        return True
    if other[0].kind == "equals" and own[0] is terms[0] and terms[0].text.isascii():
        return True
    verbs = _verbs(other) - {"like", "must"}
    if not verbs or _verbs(terms):
        return False
    opens = (
        own[0] is terms[0] and terms[0].text.isascii() and not any(term.kind == "equals" for term in terms)
    )
    return opens or not _TELLING.isdisjoint(verbs) or _is_another_action(own, terms)


def _is_another_action(own: Sequence[Term], terms: Sequence[Term]) -> bool:
    """ "Is formatted with Black" says how Black is used, but "are tested daily" not how backups run."""
    if not own[-1].text.isascii():
        closes = own[-1] is terms[-1] and sum(len(term.text) for term in own) > 1
        return closes and not any(term.kind == "name" for term in terms)
    means = (noun for link, noun in pairwise(terms) if link.kind == "link")
    return not any(noun.kind in ("name", "word", "value") for noun in means)


def adds_a_need(one: Sequence[Term], gained: Sequence[Term], other: Sequence[Term]) -> bool:
    """As "Deploys need Sam's approval" does to "Sam does the deploys"."""
    return bool(gained) and "must" in _verbs(one) - _verbs(other)


def both_ask(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether each is an order or a wish: "Never add onions", "Does not want onions"."""

    def asks(terms: Sequence[Term]) -> bool:
        verb = next((term for term in terms if term.kind != "negation"), terms[0])
        word = verb.text.lower()
        is_order = (
            verb.kind == "soft" and verb.key != "like" and word.isascii() and not word.endswith(("s", "d"))
        )
        # "Doesn't have a car" has its verb in the same form.
        is_order = is_order and not terms[0].text.lower().startswith(("doesn", "didn", "not", "can"))
        return is_order or any(term.text.lower() in _WISHES for term in terms)

    return asks(one) and asks(other)


def plain_verbs(terms: Sequence[Term]) -> int:
    """Where the duplicate has one more, the gained word is the exact verb: "brews coffee" for "makes coffee"."""
    return sum(term.kind == "soft" and term.key not in ("like", "must") for term in terms)


def counts_a_wish(terms: Sequence[Term]) -> bool:
    """As "Wants two kids" does, which is not "2 kids"."""
    return len(terms) > 1 and terms[0].key in ("like", "must") and terms[1].kind == "number"
