"""Measures how a statement and an entry are alike and how they differ, for the network that judges the pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dreamd.consolidation.encoders import Inference, Vectors
from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.network import network, softmax
from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.subjects import Cast, attribute_spans, attributes_of, differ
from dreamd.consolidation.learning.terms import (
    VALUES,
    Term,
    coverage,
    missing,
    runs,
    shared,
    terms_of,
    weight,
)

RELATIONS = ("unrelated", "outdates", "repeats")


@dataclass(frozen=True, eq=False)
class Pair:
    statement: Statement
    note: Note
    similarity: float
    cast: Cast

    @cached_property
    def common(self) -> list[Term]:
        """The entry's terms that the statement has too."""
        return shared(self.note.terms, self.statement.terms)

    @cached_property
    def attributes(self) -> set[str]:
        said = attributes_of(self.statement.text, self.statement.language)
        return said & attributes_of(self.note.text, self.note.language)

    @cached_property
    def only_noted(self) -> list[Term]:
        own = missing(self.note.terms, self.statement.terms)
        return self._beside_subject(own, self.note.text, self.note.language)

    @cached_property
    def only_said(self) -> list[Term]:
        own = missing(self.statement.current_terms, self.note.terms)
        return self._beside_subject(own, self.statement.text, self.statement.language)

    def _beside_subject(self, terms: list[Term], text: str, language: Language) -> list[Term]:
        """Leaves out the project's name, and words that only name an attribute that both sides have."""
        spans = [
            span for name, span in attribute_spans(text, language) if name in self.attributes - language.tools
        ]
        project = (self.statement.project or "").lower()
        return [
            t for t in terms if text[t.start : t.end].lower() != project and not any(map(t.within, spans))
        ]

    def is_about(self, label: str) -> bool:
        """Whether the statement speaks of a column's title."""
        statement, language = self.statement, self.note.language
        alike = attributes_of(label, language) & attributes_of(statement.text, statement.language)
        return bool(alike or shared(terms_of(label, language), statement.terms))

    @cached_property
    def names_old_value(self) -> bool:
        return coverage(self.statement.old_terms, self.note.terms) >= 0.5

    @cached_property
    def clashing_values(self) -> set[str]:
        """The kinds of value that each side has one of, which the other lacks."""
        return {term.kind for term in self.only_said} & {term.kind for term in self.only_noted} & set(VALUES)

    @cached_property
    def opposed(self) -> bool:
        said = self.statement.kind == "ended" or self.statement.has("negation")
        return said != self.note.language.has("negation", self.note.text)

    @cached_property
    def other_subject(self) -> bool:
        """A difference that no score may overrule."""
        statement, note, cast = self.statement, self.note, self.cast
        start, end = statement.old_span or (0, 0)
        text = statement.text[:start] + statement.text[end:]
        if statement.follows or statement.has("leaning"):
            text = f"{statement.context.rpartition(chr(10))[2]}; {text}"
        said, noted = cast.subjects(text, statement.language), cast.subjects(note.text, note.language)
        groups = {group for group, _ in noted}
        above = cast.subjects("; ".join([*note.entry.headings[-1:], *note.entry.parents]), note.language)
        inherited = {
            s
            for s in above
            if s[0] not in groups and (s in said or s[0] != "person" or len(note.entry.headings) > 1)
        }
        ours = cast.projects_in(statement.text) or cast.projects_in(statement.project or "")
        theirs = cast.projects_in(note.text) or cast.projects_in(
            f"{note.setting} {note.entry.path} {note.project}"
        )
        return differ(said, noted | inherited) or bool(ours and theirs and ours.isdisjoint(theirs))

    @cached_property
    def fit(self) -> float:
        """How much of what was said is found in or above the entry. It ranks rivals."""
        statement, note = self.statement, self.note
        above = terms_of(note.setting, note.language)
        in_project = (
            bool(statement.project)
            and str(statement.project).lower() in f"{note.text} {note.setting}".lower()
        )
        echoed = shared(self.only_noted, terms_of(statement.context, statement.language))
        found = weight(shared(statement.terms, note.terms)) + 0.7 * weight(shared(self.only_said, above))
        return found + len(self.attributes) + in_project + 0.3 * min(weight(echoed), 2) + self.names_old_value

    def features(self, rivals: Sequence["Pair"]) -> list[float]:
        statement, note, noted, said = self.statement, self.note, self.only_noted, self.only_said
        others = [rival for rival in rivals if rival.note.text != note.text]
        said_common = shared(statement.terms, note.terms)
        lead_noted, tail_noted = _around(noted, self.common)
        lead_said, tail_said = _around(said, said_common)
        said_subjects = self.cast.subjects(statement.text, statement.language)
        noted_subjects = self.cast.subjects(note.text, note.language)
        noted_attributes = attributes_of(note.text, note.language)
        return [
            self.similarity,
            self.similarity - max((rival.similarity for rival in others), default=0.3),
            float(np.clip(self.fit - max((rival.fit for rival in others), default=0), -2, 1)),
            min(self.fit, 4) / 4,
            *(min(weight(terms), 4) / 4 for terms in (self.common, noted, said)),
            *(not terms for terms in (self.common, noted, said)),
            1 - weight(noted) / max(weight(note.terms), 0.5),
            1 - weight(said) / max(weight(statement.current_terms), 0.5),
            min(len(runs(noted, note.text)), 3) / 3,
            min(len(runs(said, statement.text)), 3) / 3,
            lead_noted, lead_said, lead_noted and lead_said, tail_noted, tail_said, tail_noted and tail_said,
            self.names_old_value,
            bool(statement.old_terms) and not self.names_old_value,
            bool(self.clashing_values),
            any(term.kind in VALUES for term in self.common),
            any(term.kind not in VALUES for term in self.common),
            any(term.kind in VALUES for term in said) and not self.clashing_values,
            any(term.kind in VALUES for term in noted) and not self.clashing_values,
            any(term.kind == "name" for term in noted),
            bool(self.attributes),
            bool(noted_attributes) and not self.attributes,
            bool(attributes_of(statement.text, statement.language) - noted_attributes),
            bool(said_subjects & noted_subjects),
            bool(said_subjects - noted_subjects),
            bool(noted_subjects - said_subjects),
            self.opposed,
            coverage(noted, terms_of(statement.context, statement.language)),
            coverage(said, terms_of(note.setting, note.language)),
            bool(note.entry.columns) or len(note.language["part"].findall(note.text.rstrip("。"))) > 1,
            bool(note.stance),
            statement.has("change"), statement.has("addition"), statement.has("standing"), statement.has("leaning"),
            statement.chance("change"), statement.chance("fact"), statement.chance("rule"),
            statement.chance("ended", "done"), statement.chance("like"), statement.chance("dislike"),
        ]  # fmt: skip

    @property
    def question(self) -> tuple[str, str]:
        """For the inference model."""
        return self.statement.text, self.note.text


def by_overlap(features: Vectors) -> Vectors:
    """A row of probabilities, in the order of RELATIONS, for each pair."""
    return softmax(network("overlap").logits(features))


def with_inference(features: Vectors, inferences: Sequence[Inference]) -> Vectors:
    return np.hstack([features, np.array(inferences, np.float32).reshape(len(features), 3)])


def by_inference(features: Vectors, inferences: Sequence[Inference]) -> Vectors:
    return softmax(network("inference").logits(with_inference(features, inferences)))


def _around(own: Sequence[Term], common: Sequence[Term]) -> tuple[bool, bool]:
    """Whether a text has terms of its own before all that it shares, and after the first."""
    words = [term for term in own if term.kind not in VALUES]
    if not common:
        return False, False
    return any(t.start < common[0].start for t in words), any(t.start > common[0].start for t in own)
