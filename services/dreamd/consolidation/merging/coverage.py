"""Cheap checks of whether one claim could say all that another does, and how their words differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.clauses import core_of
from dreamd.consolidation.merging.lexicon import cues, meanings_of
from dreamd.consolidation.merging.roles import names_turned, negations, roles_differ, swapped, turned_passive
from dreamd.consolidation.merging.terms import CONTENT, EXACT, Term, keys, read_terms, spell, unspaced
from dreamd.consolidation.merging.verbs import (
    adds_a_need,
    both_ask,
    counts_a_wish,
    derived,
    moods_differ,
    plain_verbs,
    replaces_a_verb,
    verbs_differ,
)

_DEGREE = frozenset(cues("degree"))
_UNSAID, _GENERIC = (keys(read_terms(", ".join(cues(name)))) for name in ("unsaid", "generic"))


@dataclass(frozen=True)
class Overlap:
    """How a keeper's core, the part that speaks of a duplicate's matter, differs from that duplicate."""

    core: str
    # The duplicate, in the keeper's spelling.
    duplicate: str
    # Words that only the duplicate has, and words that only the core has.
    lost: tuple[Term, ...]
    gained: tuple[Term, ...]
    # A small difference could change the sense: "likes" for "uses", "works with" for "works for", "raw eggs".
    doubtful: bool
    # Nothing differs but some words, each in the place of another.
    in_place: bool
    # They share a name or a number.
    anchored: bool
    # The duplicate is the core with small words left out: "timestamps utc" for "Timestamps must be in UTC".
    # Or both ask for the same thing with other small words.
    shorthand: bool


def overlap(keeper: Claim, duplicate: Claim) -> Overlap | None:
    """None where they differ in a value, a name, a negation, a direction or a condition."""
    if not duplicate.keys or not keeper.keys or {keeper.gender, duplicate.gender} == {"male", "female"}:
        return None
    duplicate = duplicate.spelt_like(keeper)
    kin = derived(keeper.terms, duplicate.terms) | derived(duplicate.terms, keeper.terms)
    compounds = _compounds(keeper, duplicate) | _compounds(duplicate, keeper) | kin
    present, known = keeper.implied | compounds, duplicate.understood | compounds
    lost = [term for term in duplicate.terms if term.kind in CONTENT and term.key not in present]
    lost += _said_once_more(duplicate, keeper)
    if any(term.kind in EXACT for term in lost) or _names_differ(keeper.terms, duplicate.terms):
        return None
    if any(term.kind == "limiting" and term.key not in known for term in keeper.terms):
        return None
    core = core_of(keeper, duplicate, reworded=bool(lost or compounds))
    if not core or roles_differ(core, duplicate.terms) or moods_differ(core, duplicate.terms):
        return None
    gained = [term for term in core if term.kind in CONTENT and term.key not in known]
    # A severe allergy is an allergy, but "Likes mild curry" and "No big commits" speak of some only.
    if not (lost or negations(core) or any(term.key == "like" for term in core)):
        gained = [term for term in gained if term.text.lower() not in _DEGREE]
    gained = [term for term in gained if not (term is core[0] and term.key == duplicate.subject)]
    # "Eats" and "drinks" each go without saying, but not for each other.
    rivals = any(keys(lost) & kind and keys(gained) & kind for kind in (_UNSAID, _GENERIC))
    if not rivals and all(_goes_without_saying(term, duplicate.terms) for term in lost):
        spoken = [term for term in gained if not _goes_without_saying(term, core)]
        lost, gained = (lost, gained) if lost and spoken else ([], spoken)
    # "No force pushing" forbids less than "No pushing".
    if negations(core) and bool(keys(lost) - _UNSAID) != bool(gained):
        return None
    if (lost or gained) and (names_turned(core, duplicate.terms) or names_turned(duplicate.terms, core)):
        return None
    telling = [term for term in lost if term.key not in _UNSAID | _GENERIC]
    if replaces_a_verb(core, gained, duplicate.terms) or replaces_a_verb(duplicate.terms, telling, core):
        return None
    if lost and not any(term.kind in ("word", "name", "value") and term.key in known for term in core):
        return None
    in_place = not kin and _exchanged_in_place(core, gained, duplicate.terms, lost)
    if in_place and not _could_be_synonyms(lost, gained):
        return None
    if any(term.kind in EXACT for term in gained) or _adds_a_subject(core, gained, duplicate):
        return None
    same_order = not (lost or gained) and both_ask(core, duplicate.terms)
    doubtful = (
        (_modifies(core, gained, keeper) and plain_verbs(duplicate.terms) <= plain_verbs(core))
        or (verbs_differ(core, duplicate.terms) and not same_order)
        or any(differ(core, duplicate.terms) for differ in (_one_word_differs, swapped, turned_passive))
        or _adds_a_state(core, gained)
        or _narrows_a_liking(core, gained)
        or adds_a_need(core, gained, duplicate.terms)
        or counts_a_wish(core) != counts_a_wish(duplicate.terms)
    )
    return Overlap(
        core=_text_of(core, keeper),
        duplicate=duplicate.entry.statement,
        lost=tuple(lost),
        gained=tuple(gained),
        doubtful=doubtful,
        shorthand=not (lost or gained or doubtful) and (same_order or _is_shorthand(duplicate.terms, core)),
        in_place=in_place,
        anchored=any(t.kind in ("name", "number") and t.key in known for t in core),
    )


def _goes_without_saying(term: Term, core: Sequence[Term]) -> bool:
    """As "branch" does in "the main branch", but not in "branch coverage"."""
    at = core.index(term)
    if at and core[at - 1].key == "like":
        return False
    modifies = any(after.kind in CONTENT - {"number"} for after in core[at + 1 : at + 2])
    return term.key in _UNSAID or (term.key in _GENERIC and not modifies)


def _is_shorthand(duplicate: Sequence[Term], core: Sequence[Term]) -> bool:
    """Whether it only leaves out small words, none of which makes a wish or a need of a fact."""
    small = [{term.key for term in terms if term.kind in ("soft", "link")} for terms in (duplicate, core)]
    mine, theirs = duplicate[0], core[0]
    if mine.kind == "equals" != theirs.kind or (
        mine.key == theirs.key and mine.text.lower() != theirs.text.lower()
    ):
        return False
    left_out = small[1] - small[0]
    return small[0] <= small[1] and left_out.isdisjoint({"like", "able", "will", "if", theirs.key})


def _said_once_more(duplicate: Claim, keeper: Claim) -> list[Term]:
    """The second "job" of "Run the cache job after the mail job", where the keeper has one."""
    spare = Counter(term.key for term in keeper.terms)
    extra = []
    for term in duplicate.terms:
        # One Chinese character stands in many words.
        if term.key in keeper.keys and not (unspaced(term.text) and len(term.text) == 1):
            spare[term.key] -= 1
            extra += [term] * (spare[term.key] < 0)
    return extra


def _compounds(apart: Claim, joined: Claim) -> set[str]:
    """The keys of "Argo CD" and "argocd"."""
    whole = {term.text.lower(): term.key for term in joined.terms if term.key not in apart.keys}
    found = set()
    for first, second in pairwise(apart.terms):
        if first.kind != "number" and (key := whole.get((first.text + second.text).lower())):
            found |= {first.key, second.key, key}
    return found


def _text_of(core: Sequence[Term], keeper: Claim) -> str:
    if len(core) == len(keeper.terms):
        return keeper.entry.statement
    first = keeper.terms.index(core[0])
    end = first + len(core)
    if keeper.terms[first:end] != list(core):
        return spell(core)
    stop = keeper.terms[end].start if end < len(keeper.terms) else None
    return keeper.text[core[0].start if first else 0 : stop].strip()


def _adds_a_subject(core: Sequence[Term], gained: Sequence[Term], duplicate: Claim) -> bool:
    """Whether the core is the duplicate with words in front: "Ines lives in Porto", "Unit tests use X"."""
    rest = [term.key for term in core[len(gained) :]]
    leads = bool(gained) and list(core[: len(gained)]) == list(gained)
    return leads and len(rest) > 1 and rest == [term.key for term in duplicate.terms]


def _names_differ(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Daniel and Daniele share a stem."""
    spelt = {term.key: term.text.lower().rstrip("s") for term in one if term.kind == "name"}
    return any(
        term.kind == "name" and term.key in spelt and spelt[term.key] != term.text.lower().rstrip("s")
        for term in other
    )


def _one_word_differs(one: Sequence[Term], other: Sequence[Term]) -> bool:
    """Whether nothing differs but a link or a tense. Rewording changes more than that."""
    pairs = zip(one, other, strict=False)
    changed = [(x, y) for x, y in pairs if x.text.lower().rstrip("s") != y.text.lower().rstrip("s")]
    match changed:
        case [(x, y)] if len(one) == len(other):
            return x.kind == y.kind == "link" or (
                x.key == y.key and x.text.endswith("ed") != y.text.endswith("ed")
            )
    return False


def _modifies(core: Sequence[Term], gained: Sequence[Term], keeper: Claim) -> bool:
    # An opening word may be the verb, unless another follows.
    has_verb = any(term.kind == "equals" for term in core)
    return any(
        word in gained and noun.kind in ("word", "name") and noun not in gained
        for word, noun in pairwise(core)
        if (word.start or has_verb) and keeper.text[word.start : noun.start] == f"{word.text} "
    )


def _adds_a_state(core: Sequence[Term], gained: Sequence[Term]) -> bool:
    """As "off" does in "Retries are off in CI"."""
    return any(
        word.text.isascii() and not word.text.endswith("ed") and meanings_of(word.text.lower()) is None
        for verb, word in pairwise(core)
        if verb.kind == "equals" and word in gained
    )


def _narrows_a_liking(core: Sequence[Term], gained: Sequence[Term]) -> bool:
    """As "watching" does in "Likes watching tennis"."""
    return any(
        verb.key == "like" and word in gained and word.key not in _UNSAID for verb, word in pairwise(core)
    )


def _could_be_synonyms(lost: Sequence[Term], gained: Sequence[Term]) -> bool:
    """The models take words that are spelt alike, such as "priya" and "priyanka", for the same."""
    match lost, gained:
        case [one], [other]:
            return len(one.text) > 1 and SequenceMatcher(None, one.key, other.key).ratio() < 0.6
    return False


def _slot(terms: Sequence[Term], own: Sequence[Term]) -> int:
    """How many shared words stand before the first of its own."""
    return sum(term.kind in CONTENT for term in terms[: terms.index(own[0])])


def _exchanged_in_place(
    core: Sequence[Term], gained: Sequence[Term], duplicate: Sequence[Term], lost: Sequence[Term]
) -> bool:
    """Other words in the same frame, as in "Likes jazz" and "Likes blues", are nearly always another fact."""
    rests = [
        [term.key for term in terms if term not in own and term.kind in CONTENT]
        for terms, own in ((core, gained), (duplicate, lost))
    ]
    if lost and gained and rests[0] == rests[1]:
        same_grammar = [t.key for t in core if t not in gained] == [t.key for t in duplicate if t not in lost]
        if same_grammar or _slot(core, gained) == _slot(duplicate, lost):
            return True
    # The parts of "A is B" and "A and B" may change places.
    may_turn = not (lost or gained) and any(term.kind in ("join", "equals") for term in core)
    if len(core) != len(duplicate) or may_turn:
        return False
    changed = [(x, y) for x, y in zip(core, duplicate, strict=True) if x.key != y.key]
    are_words = all(term.kind in ("word", "name") for pair in changed for term in pair)
    return bool(changed) and are_words and len(core) - len(changed) >= 2
