"""Whether the same words play the same parts in two statements. The judge often misses a swap."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from dreamd.consolidation.merging.lexicon import cues
from dreamd.consolidation.merging.terms import CONTENT, Term, unspaced

_AGENT = frozenset(cues("agent"))
_COPULAS = frozenset(cues("copulas"))
_DIRECTIONS = {word: name for name in ("towards", "away") for word in cues(name)}


def negations(terms: Sequence[Term]) -> int:
    return sum(term.kind == "negation" for term in terms)


def roles_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    numbers = [[term.key for term in terms if term.kind == "number"] for terms in (one, other)]
    ends = _ends(other)
    return (
        negations(one) != negations(other)
        or (numbers[0] != numbers[1] and Counter(numbers[0]) == Counter(numbers[1]))
        or any(ends.get(key, direction) != direction for key, direction in _ends(one).items())
        or _source_differs(one, other)
        or _source_differs(other, one)
        or (_grammar(one) == _grammar(other) and swapped(one, other))
        or _object_comes_first(one, other)
        or _object_comes_first(other, one)
    )


def _object_comes_first(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether one is "Ana pays Ben", and the other puts Ben before Ana with no word to say who pays."""
    # "Owes Kim" and "Kim owes".
    mine, theirs = ([term.text for term in terms[:2]] for terms in (one, other))
    if (
        len(mine) == 2
        and mine[0].endswith("s")
        and mine[1].istitle()
        and theirs == [mine[1], mine[0].lower()]
    ):
        return True
    there = _positions(other)
    return not _grammar(other) and any(
        there[thing.key] < there[subject.key]
        for subject, verb, thing in zip(one, one[1:], one[2:], strict=False)
        if verb.kind == "word" and verb.text.endswith("s") and {subject.key, thing.key} <= there.keys()
        if {subject.kind, thing.kind} <= {"word", "name"}
    )


def _marked(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each term with the word that may mark its part. Japanese puts the marker after its noun."""
    for first, second in pairwise(terms):
        yield (second, first) if "ぁ" <= second.key[0] <= "ゟ" else (first, second)


def _ends(terms: Sequence[Term]) -> dict[str, str]:
    """The terms that something goes to or comes from."""
    return {
        noun.key: _DIRECTIONS[marker.key]
        for marker, noun in _marked(terms)
        if marker.key in _DIRECTIONS and noun.kind in CONTENT
    }


def _source_differs(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether one is "from Gdansk" where the other is "in Gdansk"."""
    sources = {key for key, direction in _ends(one).items() if direction == "away"}
    return any(
        noun.key in sources
        and noun.kind != "number"
        and marker.kind == "link"
        and marker.key not in _DIRECTIONS
        for marker, noun in _marked(other)
    )


def _grammar(terms: Sequence[Term]) -> list[str]:
    """In Chinese it takes another verb to turn a sentence round: "用 X 做 Y", "Y 使用 X"."""
    verbs = [term.text[-1] for term in terms if term.kind == "soft" and unspaced(term.text)]
    return sorted([*verbs, *(term.kind for term in terms if term.kind in ("link", "equals"))])


def swapped(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether two terms have each other's neighbours, as in "A owes B" and "B owes A"."""
    if _is_mirrored(one, other):
        return False
    here, there = _positions(one), _positions(other)
    for x, y in combinations([key for key in here if key in there], 2):
        between = one[here[x] + 1 : here[y]]
        if there[x] < there[y]:
            continue
        if len(between) == 1 and between[0].kind in ("equals", "join"):
            # "Ana is Ben's mentor" is not "Ben is Ana's mentor".
            owned = [_beside(one, here[y] + 1), _beside(other, there[x] + 1)]
            if between[0].kind == "equals" and owned[0] == owned[1] and owned[0] in here:
                return True
            continue
        for side in (-1, 1):
            mine = [_beside(one, here[key] + side) for key in (x, y)]
            theirs = [_beside(other, there[key] + side) for key in (y, x)]
            if mine == theirs and not any(_is_copula(one, here[key] + side) for key in (x, y)):
                return True
    return False


def _is_mirrored(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether they are "A is B" and "B is A"."""
    mine, theirs = ([term.key for term in terms] for terms in (one, other))
    return any(
        term.key in _COPULAS and [*mine[at + 1 :], term.key, *mine[:at]] == theirs
        for at, term in enumerate(one)
    )


def names_turned(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether two names change sides: "Sam reports to Lee" and "Lee is managed by Sam"."""
    here, there = _positions(one), _positions(other)
    names = [key for key in here if key in there and one[here[key]].text.istitle() and key.isalpha()]
    return any(
        there[x] > there[y] + 1 and here[y] > here[x] + 1 and one[here[y]].kind == "name"
        for x, y in combinations(names, 2)
        if not unspaced(one[here[x] + 1].text) and one[here[x] + 1].kind in ("equals", "word", "soft")
    )


def turned_passive(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether a verb's object in one is its agent in the other: "A mentors B" and "A is mentored by B"."""
    for active, passive in ((one, other), (other, one)):
        neighbours = set(pairwise(term.key for term in active))
        for verb, marker, agent in zip(passive, passive[1:], passive[2:], strict=False):
            if marker.key in _AGENT and (verb.key, agent.key) in neighbours:
                return True
    return False


def _is_copula(terms: Sequence[Term], at: int) -> bool:
    return 0 <= at < len(terms) and terms[at].kind == "equals" and not unspaced(terms[at].text)


def _positions(terms: Sequence[Term]) -> dict[str, int]:
    counts = Counter(term.key for term in terms)
    return {term.key: at for at, term in enumerate(terms) if term.kind in CONTENT and counts[term.key] == 1}


def _beside(terms: Sequence[Term], at: int) -> str:
    return terms[at].key if 0 <= at < len(terms) else ""
