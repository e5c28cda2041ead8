"""What the small verbs of two statements say. The judge takes "can work" for "works", and "is" for "has"."""

from collections.abc import Sequence
from itertools import pairwise

from dreamd.consolidation.merging.lexicon import cues, stem
from dreamd.consolidation.merging.terms import Term, keys

# Unlike "uses", these say something that another verb in their place would not.
_TELLING = frozenset({"work", "place", "have"})
_MOODS = frozenset({"able", "will"})
_DOERS, _DEEDS = cues("doers"), cues("deeds")
_ORDERS, _WISHES = (frozenset(cues(name)) for name in ("orders", "wishes"))


def _verbs(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms if term.kind == "soft"}


def moods_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether only one says "can" or "will" or is in the past, or one is what the other has."""
    moods = [{term.key for term in terms if term.kind != "word"} & _MOODS for terms in (one, other)]
    openings = {"is" if terms[0].kind == "equals" else terms[0].key for terms in (one, other)}
    rests = [[term.text.lower() for term in terms[1:]] for terms in (one, other)]
    past = [terms[0].text.endswith("ed") for terms in (one, other)]
    other_tense = one[0].text[:3].lower() == other[0].text[:3].lower() and past[0] != past[1]
    return moods[0] != moods[1] or ((other_tense or openings == {"is", "have"}) and rests[0] == rests[1])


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
    if not _verbs(other) or _verbs(terms):
        return False
    opens = (
        own[0] is terms[0] and terms[0].text.isascii() and not any(term.kind == "equals" for term in terms)
    )
    if not (verbs := _verbs(other) - {"like", "must"}):
        # "Breeds dogs" is not "Wants a dog".
        return opens and other[0].key == "like" and terms[0].text.endswith("s")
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
    """Whether one is a wish, and the other a wish or an order: "Never add onions", "Does not want onions"."""

    def orders(terms: Sequence[Term]) -> bool:
        verb = next((term for term in terms if term.kind != "negation"), terms[0])
        # "Doesn't use a car" has its verb in the same form.
        return verb.kind == "soft" and {verb.text.lower(), terms[0].text.lower()} <= _ORDERS

    wishes = [any(term.text.lower() in _WISHES for term in terms) for terms in (one, other)]
    # Two orders with different verbs ask for different things.
    return any(wishes) and (wishes[0] or orders(one)) and (wishes[1] or orders(other))


def derived(verbal: Sequence[Term], nominal: Sequence[Term]) -> set[str]:
    """The keys of "plays" and "player", where nothing else differs."""
    match list(keys(verbal) - keys(nominal)), list(keys(nominal) - keys(verbal)):
        case [verb], [noun] if len(keys(verbal)) > 1:
            # Whoever has or likes a trainer does not train.
            endings = _DEEDS if _verbs(nominal) & {"have", "like", "must"} else _DEEDS + _DOERS
            words = [term.text.lower() for term in verbal if term.key == verb]
            roots = {root for word in words for root in (stem(word), word.removesuffix("s"))}
            nouns = {term.text.lower().removesuffix("s") for term in nominal if term.key == noun}
            if any((root + ending).removesuffix("s") in nouns for root in roots for ending in endings):
                return {verb, noun}
    return set()


def plain_verbs(terms: Sequence[Term]) -> int:
    """Where the duplicate has one more, the gained word is the exact verb: "brews coffee" for "makes coffee"."""
    return sum(term.kind == "soft" and term.key not in ("like", "must") for term in terms)


def counts_a_wish(terms: Sequence[Term]) -> bool:
    """As "Wants two kids" does, which is not "2 kids"."""
    return len(terms) > 1 and terms[0].key in ("like", "must") and terms[1].kind == "number"
