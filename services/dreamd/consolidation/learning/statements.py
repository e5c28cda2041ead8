"""Picks the clauses that are worth remembering, and joins those that only make sense together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from dreamd.consolidation.encoders import Vectors
from dreamd.consolidation.learning.clauses import trim, without_quotations
from dreamd.consolidation.learning.kinds import KINDS, LASTING, Lasting, lasting_share
from dreamd.consolidation.learning.language import Cue, Language
from dreamd.consolidation.learning.reading import Heard, Reading
from dreamd.consolidation.learning.tastes import stance_of
from dreamd.consolidation.learning.terms import Term, terms_of
from dreamd.contracts.report import Evidence

# How likely a clause must be to last for it to become a new entry.
ENOUGH_TO_ADD = 0.5
# An entry that it plainly speaks of is evidence too, so less is enough to be compared with the store.
ENOUGH_TO_COMPARE = 0.15
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    language: Language
    kind: Lasting
    probabilities: Vectors
    # `text` with the clauses that it needs in order to read on its own. Empty if nothing makes it do so.
    whole: str = ""
    # What was said just before, by either speaker.
    context: str = ""
    # It goes on from the statement before it, and may have no subject of its own.
    follows: "Statement | None" = None
    project: str | None = None
    evidence: tuple[Evidence, ...] = ()

    def has(self, cue: Cue) -> bool:
        return self.language.has(cue, without_quotations(self.text))

    def chance(self, *of: str) -> float:
        return float(sum(self.probabilities[KINDS.index(kind)] for kind in of))

    @property
    def lasting(self) -> float:
        return lasting_share(self.probabilities)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return terms_of(self.text, self.language)

    @cached_property
    def old_span(self) -> tuple[int, int] | None:
        """Where it names the value that no longer holds."""
        return self.language.capture("old_value", self.text)

    @cached_property
    def old_terms(self) -> list[Term]:
        return [term for term in self.terms if term.within(self.old_span)]

    @cached_property
    def current_terms(self) -> list[Term]:
        return [term for term in self.terms if not term.within(self.old_span)]

    @cached_property
    def stance(self) -> int:
        """1 for a liking, -1 for a dislike, else 0. "I used to like" is -1."""
        stance = stance_of(without_quotations(self.text), self.language)
        if self.has("past"):
            return -stance
        if self.kind == "like":
            return stance or 1
        return -1 if self.kind == "dislike" else stance * (self.kind in ("ended", "change"))


def likeliest(probabilities: Vectors) -> Lasting:
    return LASTING[int(probabilities[: len(LASTING)].argmax())]


def statements_in(reading: Reading) -> Iterator[Statement]:
    last: Statement | None = None
    for at, heard in enumerate(reading.heard):
        kind = _kind(heard, reading.heard[:at])
        last = _statement(reading, at, kind, last) if kind else None
        if last:
            yield last


def _kind(heard: Heard, before: Sequence[Heard]) -> Lasting | None:
    language, text = heard.clause.language, without_quotations(heard.clause.text)
    kind = likeliest(heard.probabilities)
    if heard.answer == "no":
        return "ended"
    if language.has("past", text) and stance_of(text, language) and not heard.clause.asked:
        return "ended"
    if language.has("forget", text) and heard.probabilities[KINDS.index("forget")] > 0.25:
        return "forget"
    if lasting_share(heard.probabilities) < ENOUGH_TO_COMPARE or kind == "forget":
        return None
    if heard.answer and not any(language.has(cue, text) for cue in ("standing", "change", "liking")):
        return kind if kind == "fact" and lasting_share(heard.probabilities) > 0.9 else None
    polite_order = kind in ("rule", "todo", "done", "change") and language["polite"].match(text)
    if (heard.clause.asked or language.has("question", text)) and not polite_order:
        return None
    if language.has("unchanged", text) or (language.has("once", text) and kind not in ("todo", "done")):
        return None
    # A supposition governs the rest of its sentence.
    sentence = [one.clause for one in (*before, heard) if one.clause.sentence == heard.clause.sentence]
    if any(language.has("unsure", without_quotations(clause.text)) for clause in sentence):
        return None
    return kind


def _statement(reading: Reading, at: int, kind: Lasting, last: Statement | None) -> Statement:
    heard, turn = reading.heard[at], reading.turn
    clause, language = heard.clause, heard.clause.language
    first, final = _extent(reading.heard, at)
    start, end = reading.heard[first].clause.start, reading.heard[final].clause.end
    said = turn.text[start:end].strip()
    whole = clause.text if first == final else _joined(said, language)
    if _leans(reading.heard[first]) or (first < at and reading.heard[first].clause.asked):
        whole = ""
    evidence = (turn.cite(said),)
    prompt = reading.prompt.text.strip()[-_CONTEXT_CHARACTERS:] if reading.prompt else ""
    if heard.answer and reading.prompt:
        evidence = (reading.prompt.cite(prompt), *evidence)
    subjectless = not language["own_subject"].search(clause.text)
    same_sentence = at > 0 and reading.heard[at - 1].clause.sentence == clause.sentence
    return Statement(
        clause.text,
        language,
        kind,
        heard.probabilities,
        "" if heard.answer == "no" else whole,
        context="\n".join([prompt, *(one.clause.text for one in reading.heard[max(at - 2, 0) : at])]),
        follows=last if _leans(heard) or (subjectless and same_sentence) else None,
        project=reading.session.project,
        evidence=evidence,
    )


def _leans(heard: Heard) -> bool:
    return not heard.answer and heard.clause.language.has("leaning", without_quotations(heard.clause.text))


def _extent(heard: Sequence[Heard], at: int) -> tuple[int, int]:
    """The clauses that the one `at` needs: what its pronouns point to, or what came of a former taste."""
    first = final = at
    while first > max(at - 2, 0) and _leans(heard[first]) and not heard[first - 1].answer:
        first -= 1
    clause = heard[at].clause
    if clause.language.has("past", clause.text):
        for after in heard[at + 1 : at + 3]:
            liked = (
                lasting_share(after.probabilities) > ENOUGH_TO_ADD
                and likeliest(after.probabilities) == "like"
            )
            if (
                after.clause.sentence != clause.sentence
                or after.clause.asked
                or (liked and not _leans(after))
            ):
                break
            final += 1
    return first, final


def _joined(said: str, language: Language) -> str:
    return trim(language.rewrite("topic", said.replace("’", "'")), language)
