"""The networks that judge whether a statement outdates or repeats an entry, and what they are shown."""

from collections.abc import Sequence

import numpy as np

from dreamd.consolidation.encoders import Inference, Vectors
from dreamd.consolidation.learning.network import network, softmax
from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.subjects import attributes_of
from dreamd.consolidation.learning.terms import VALUES, Term, coverage, runs, shared, terms_of, weight

RELATIONS = ("unrelated", "outdates", "repeats")


def features(pair: Pair, rivals: Sequence[Pair]) -> list[float]:
    """None depends on the words themselves, so what is learned carries over to any subject and language."""
    others = [rival for rival in rivals if rival.note.text != pair.note.text]
    return [
        pair.similarity,
        min(pair.similarity - max((rival.similarity for rival in others), default=0), 0),
        float(np.clip(pair.fit - max((rival.fit for rival in others), default=0), -2, 0)),
        min(pair.fit, 4) / 4,
        *_overlap(pair),
        *_values(pair),
        *_manner(pair),
    ]


def _overlap(pair: Pair) -> list[float]:
    statement, note, noted, said = pair.statement, pair.note, pair.only_noted, pair.only_said
    lead_noted, tail_noted = _around(noted, pair.common)
    lead_said, tail_said = _around(said, shared(statement.terms, note.terms))
    # Words that are neither a value nor the new value's name mostly tell what each side is about.
    noted_words = [term for term in noted if term.kind in ("word", "character")]
    said_words = [term for term in said if term.kind not in VALUES and not term.within(statement.new_span)]
    return [
        *(min(weight(terms), 4) / 4 for terms in (pair.common, noted, said, noted_words, said_words)),
        *(not terms for terms in (pair.common, noted, said, noted_words, said_words)),
        1 - weight(noted) / max(weight(note.terms), 0.5),
        1 - weight(said) / max(weight(statement.current_terms), 0.5),
        min(len(runs(noted, note.text)), 3) / 3,
        min(len(runs(said, statement.text)), 3) / 3,
        *(lead_noted, lead_said, lead_noted and lead_said, tail_noted, tail_said, tail_noted and tail_said),
        bool(pair.clashing_values and said_words and noted_words),
        pair.names_old_value
        and coverage(pair.common, statement.old_terms) == 1
        and len(runs(said, statement.text)) > 1,
        weight(pair.echoed) / max(weight(noted), 0.5),
        coverage(said, terms_of(note.setting, note.language)),
    ]


def _values(pair: Pair) -> list[float]:
    statement, note, clash = pair.statement, pair.note, bool(pair.clashing_values)
    noted_attributes = attributes_of(note.text, note.language)
    return [
        pair.names_old_value,
        bool(statement.old_terms) and not pair.names_old_value,
        clash,
        statement.new_span is not None,
        sum(any(t.kind == "name" for t in run if t.start) for run in runs(pair.only_noted, note.text)) == 1,
        any(_same_unit(new, old) for new in pair.only_said for old in pair.only_noted),
        any(term.kind in VALUES for term in pair.common),
        any(term.kind not in VALUES for term in pair.common),
        any(term.kind in VALUES for term in pair.only_said) and not clash,
        any(term.kind in VALUES for term in pair.only_noted) and not clash,
        any(term.kind == "name" for term in pair.only_noted),
        bool(pair.attributes),
        "owner" in pair.attributes and bool(pair.common) and pair.common[0].start == 0,
        bool(noted_attributes) and not pair.attributes,
        bool(attributes_of(statement.text, statement.language) - noted_attributes),
        bool(pair.said_subjects & pair.noted_subjects),
        bool(pair.said_subjects - pair.noted_subjects),
        bool(pair.noted_subjects - pair.said_subjects),
    ]


def _same_unit(new: Term, old: Term) -> bool:
    units = {term.key.lstrip("0123456789.") for term in (new, old)}
    return new.kind == old.kind and new.kind in VALUES and (new.kind != "number" or len(units) == 1)


def _manner(pair: Pair) -> list[float]:
    statement, note = pair.statement, pair.note
    return [
        pair.opposed,
        bool(note.entry.columns) or len(note.language["part"].findall(note.text.rstrip("。"))) > 1,
        bool(note.stance),
        note.language.has("equation", note.text) and statement.has("equation"),
        statement.tells_of_change,
        statement.corrects or bool(statement.announcement),
        statement.has("addition"),
        statement.has("standing"),
        statement.has("leaning"),
        *map(statement.chance, ("change", "fact", "rule", "ended")),
        statement.chance("like", "dislike"),
    ]


def _around(own: Sequence[Term], common: Sequence[Term]) -> tuple[bool, bool]:
    """Whether a text has words of its own before all that it shares, and any term after the first."""
    if not common:
        return False, False
    first = common[0].start
    return any(t.start < first and t.kind not in VALUES for t in own), any(t.start > first for t in own)


def by_overlap(measured: Vectors) -> Vectors:
    """A row of probabilities, in the order of RELATIONS, for each row of `features`."""
    return softmax(network("overlap").logits(measured))


def question(pair: Pair) -> tuple[str, str]:
    """For the inference model."""
    return pair.statement.text, pair.note.text


def with_inference(measured: Vectors, inferences: Sequence[Inference]) -> Vectors:
    return np.hstack([measured, np.array(inferences, np.float32).reshape(len(measured), 3)])


def by_inference(measured: Vectors, inferences: Sequence[Inference]) -> Vectors:
    return softmax(network("inference").logits(with_inference(measured, inferences)))
