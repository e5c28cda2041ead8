"""A clause that is worth remembering, with what is known of it."""

from dataclasses import dataclass
from functools import cached_property

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.clauses import without_quotations
from dreamd.consolidation.learning.kinds import KINDS, Lasting, lasting_share
from dreamd.consolidation.learning.language import Cue, Language
from dreamd.consolidation.learning.tastes import stance_of
from dreamd.consolidation.learning.terms import VALUES, Term, terms_of
from dreamd.contracts.report import Evidence

# How likely a clause must be to last for it to be acted on with no other sign.
LIKELY = 0.5


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    language: Language
    kind: Lasting
    probabilities: Vectors
    # `text` with the clauses that it needs in order to read on its own. Empty if nothing makes it do so.
    whole: str = ""
    # What was said just before, by either speaker, a line each.
    context: str = ""
    # The clause before it, if that only announced a change, as "I switched banks" does.
    announcement: str = ""
    # It opens with "no", "actually" or the like.
    corrects: bool = False
    # It is the assistant's "do you still…?", and the answer was no.
    denied: bool = False
    # It goes on from the statement before it, and may have no subject of its own.
    follows: "Statement | None" = None
    # It is half of a succession, and needless if that changed an entry.
    half_of: "Statement | None" = None
    project: str | None = None
    evidence: tuple[Evidence, ...] = ()

    def has(self, cue: Cue) -> bool:
        return self.language.has(cue, self._own_words)

    def chance(self, *of: str) -> float:
        return float(sum(self.probabilities[KINDS.index(kind)] for kind in of))

    @property
    def likely(self) -> bool:
        return lasting_share(self.probabilities) >= LIKELY

    @property
    def is_bare_past(self) -> bool:
        """It says what used to be, and nothing of what is."""
        return self.has("past") and self.whole == self.text

    @property
    def is_bare_value(self) -> bool:
        return bool(self.terms) and all(term.kind in VALUES for term in self.current_terms)

    @property
    def ends_something(self) -> bool:
        return self.kind in ("ended", "done") and (self.denied or self.has("ending") or self.has("negation"))

    @cached_property
    def _own_words(self) -> str:
        return without_quotations(self.text)

    @cached_property
    def tells_of_change(self) -> bool:
        worded = self.has("change") or self.old_span is not None or self.chance("change") > 0.85
        return worded or self.corrects or bool(self.announcement) or self.ends_something

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return terms_of(self.text, self.language)

    @cached_property
    def old_span(self) -> tuple[int, int] | None:
        """Where it names the value that no longer holds."""
        return self.language.capture("old_value", self.text)

    @cached_property
    def new_span(self) -> tuple[int, int] | None:
        return self.language.capture("new_value", self.text)

    @cached_property
    def old_terms(self) -> list[Term]:
        return [term for term in self.terms if term.within(self.old_span)]

    @cached_property
    def current_terms(self) -> list[Term]:
        return [term for term in self.terms if not term.within(self.old_span)]

    @cached_property
    def stance(self) -> int:
        """1 for a liking, -1 for a dislike, else 0. "I used to like" is -1."""
        stance = stance_of(self._own_words, self.language)
        if self.has("past"):
            return -stance or stance_of(self.whole, self.language)
        if self.kind == "like":
            return stance or 1
        return -1 if self.kind == "dislike" else stance * (self.kind in ("ended", "change", "fact"))
