"""Whether the same words in two places are one fact, and which place should keep it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from dreamd.consolidation.encoders import Embedder, Vectors
from dreamd.consolidation.host import Host
from dreamd.consolidation.merging.claims import Claim
from dreamd.consolidation.merging.figures import MONTHS
from dreamd.consolidation.merging.lexicon import OPPOSITES
from dreamd.consolidation.merging.scope import only_sorts, word_count
from dreamd.consolidation.merging.terms import keys, read_terms

# How much nearer a statement must be to one topic than to another for it to belong there.
_TOPIC_MARGIN = 0.1
# Agents load these at every start.
_ALWAYS_LOADED = {"memory.md", "claude.md", "agents.md"}


class Places:
    def __init__(self, claims: Sequence[Claim], vectors: Vectors, topics: dict[str, Vectors]) -> None:
        self._vectors, self._topics = vectors, topics
        said: dict[str, set[str]] = {}
        for claim in claims:
            said.setdefault(claim.entry.path, set(claim.scope.title))
        titles = [title for title in said.values() if title]
        self._one_subject = not titles or bool(set.intersection(*titles))

    @classmethod
    async def of(cls, claims: Sequence[Claim], vectors: Vectors, embedder: Embedder, host: Host) -> "Places":
        topics = sorted({topic for claim in claims for topic in claim.scope.topics})
        return cls(claims, vectors, dict(zip(topics, await embedder.embed(topics, host), strict=True)))

    def agree(self, one: Claim, other: Claim) -> bool:
        if one.entry.columns != other.entry.columns:
            return False
        if one.place == other.place:
            return True
        if (
            one.entry.columns
            or _unshared(one.scope.binding, one, other)
            or _unshared(other.scope.binding, other, one)
        ):
            return False
        if _is_bare(one) and _is_bare(other) and one.entry.headings[-1:] != other.entry.headings[-1:]:
            return False
        titles = _unshared(one.scope.title, one, other), _unshared(other.scope.title, other, one)
        if all(titles):
            return False
        if any(titles):
            named, loose = (one, other) if titles[0] else (other, one)
            if named.scope.title & loose.scope.title or (loose.scope.own and named.scope.named_file):
                return False
            # Beside several named subjects, loose notes could be about any of them.
            return self._one_subject or (not loose.scope.topics and len(one.keys & other.keys) >= 3)
        return self._topics_agree(one, other)

    def _topics_agree(self, one: Claim, other: Claim) -> bool:
        """ "Kept for 30 days" is two facts under Logging and Backups. "Is vegetarian" is one under Food and Travel."""
        mine, theirs = one.scope.topics - other.scope.topics, other.scope.topics - one.scope.topics
        if not mine or not theirs:
            return True
        if any(keys(read_terms(topic)) & one.keys & other.keys for topic in mine | theirs):
            return True
        sides = [{OPPOSITES.get(topic.removesuffix("s")) for topic in own} - {None} for own in (mine, theirs)]
        if all(sides) and sides[0] != sides[1]:
            return False
        if one.entry.path == other.entry.path:
            fuller = max(one, other, key=lambda claim: len(claim.keys))
            return any(all(only_sorts(topic, fuller.text) for topic in own) for own in (mine, theirs))
        belongs_to_one = abs(self._fit(one) - self._fit(other)) >= _TOPIC_MARGIN
        return _reads_alone(one) or (belongs_to_one and not _is_setting(one))

    def _fit(self, claim: Claim) -> float:
        vector = self._vectors[claim.number]
        return max((float(self._topics[topic] @ vector) for topic in claim.scope.topics), default=0)

    def rank(self, claim: Claim) -> tuple[float, ...]:
        """Lowest for the claim that should stay: the fullest, then the best placed, then the first."""
        entry = claim.entry
        return (
            claim.removable,
            -len(entry.detail),
            -len(claim.keys),
            PurePosixPath(entry.path).name.lower() not in _ALWAYS_LOADED,
            not claim.scope.title,
            -round(self._fit(claim), 1),
            -len(claim.wording),
            -len(entry.body),
            claim.number,
        )


def _is_bare(claim: Claim) -> bool:
    """A lone "Python" or "Lisbon" means what its heading says."""
    return (
        all(term.kind in ("word", "name") for term in claim.terms) and 0 < word_count(claim.terms, "name") < 2
    )


def _is_setting(claim: Claim) -> bool:
    """A word or two and a number, as in "Retention is 30 days", take their subject from their heading."""
    start = next(
        (at for at, term in enumerate(claim.terms) if term.kind == "number" or term.key in MONTHS), None
    )
    is_time = start is not None and ":" in claim.terms[start].key
    return start is not None and not is_time and word_count(claim.terms[:start], "name") < 3


def _reads_alone(claim: Claim) -> bool:
    has_verb = bool(claim.terms) and claim.terms[0].kind in ("soft", "equals", "negation")
    is_long = word_count(claim.terms) >= 2 or word_count(claim.terms, "name", "value", "scoping") >= 3
    start = next((at for at, term in enumerate(claim.terms) if term.kind == "number"), None)
    if start is None:
        return has_verb or is_long
    # A number needs an owner: "Halloway Dental has 14 seats".
    return any(term.kind == "name" and term.text.istitle() for term in claim.terms[:start])


def _unshared(labels: frozenset[str], own: Claim, other: Claim) -> frozenset[str]:
    """Those of a claim's labels that the other neither stands under nor says."""
    return labels - other.keys - other.scope.binding - other.scope.title - {other.subject}
