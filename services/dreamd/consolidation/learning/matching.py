"""Finds the entries that a change of taste, a finished task or a request to forget is about."""

import re
from collections.abc import Sequence

from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.tastes import has_object, object_terms
from dreamd.consolidation.learning.terms import Term, contrast, coverage, runs, shared, terms_of, weight


def same_taste(pairs: Sequence[Pair]) -> list[Pair]:
    """Those that like or dislike the very thing that the statement names: not opera, if it says space opera."""
    scored = [(_taste_match(pair), pair) for pair in pairs if pair.note.stance]
    best = max((score for score, _ in scored), default=0)
    return [pair for score, pair in scored if score == best > 0]


def _taste_match(pair: Pair) -> float:
    statement, note = pair.statement, pair.note
    text = statement.text
    if statement.whole and (statement.has("leaning") or not has_object(text, statement.language)):
        text = statement.whole
    said = object_terms(text, statement.language)
    noted = liked_in(note)
    common = shared(noted, said)
    whole_runs = [run for run in runs(noted, note.text) if coverage(run, said) == 1]
    # A place is often known by its first name alone: "Petra" for "Petra, Jordan".
    named = whole_runs and whole_runs[0][0] == noted[0] and whole_runs[0][0].kind == "name"
    listed = whole_runs and note.language.has("list_separator", note.text) and coverage(said, noted) == 1
    if not common or not (coverage(noted, said) > 0.7 or named or listed):
        return 0
    first = shared(said, noted)[:1]
    narrowed = any(run[0] != first[0] and first[0] in run for run in runs(said, text)) if first else True
    # "Italian traffic" is not "Italian food", though "food" is no term.
    last = shared(said, noted)[-1:]
    headed = any(last[0] in run[:-1] for run in runs(said, text)) if last else False
    if headed and common[-1].kind != "character" and re.match(r" [a-z]", note.text[common[-1].end :]):
        narrowed, named = True, False
    if (narrowed and not named) or (note.stance != statement.stance and _in_one_form(pair, text, said)):
        return 0
    return weight(common) + coverage(noted, said)


def _in_one_form(pair: Pair, text: str, said: Sequence[Term]) -> bool:
    """ "Jazz fusion" is not all jazz, nor "hiking in the rain" all hiking."""
    language, both = pair.statement.language, shared(said, liked_in(pair.note))
    if not both:
        return False
    before, after = [t for t in said if t.end <= both[0].start], [t for t in said if t.start >= both[-1].end]
    if before and language["compound"].fullmatch(text, before[-1].end, both[0].start):
        return True
    if pair.statement.has("past") or pair.statement.tells_of_change:
        return False
    if before and language["possessive"].fullmatch(text, before[-1].end, both[0].start):
        return language.code != "en"
    if not after or both[-1].kind == "name":
        return False
    between = text[both[-1].end : after[0].start].strip()
    return not between or bool(
        language["condition"].match(text, both[-1].end) or language["possessive"].fullmatch(between)
    )


def liked_in(note: Note) -> list[Term]:
    """Without whoever likes it, who comes before the word of taste or, in Japanese, before は."""
    terms, language = object_terms(note.text, note.language), note.language
    verbs = [match for cue in (language["liking"], language["disliking"]) if (match := cue.search(note.text))]
    start = (
        note.text.find("は") if language.code == "ja" else min((verb.start() for verb in verbs), default=0)
    )
    return [term for term in terms if term.start >= start] or list(terms)


def same_task(statement: Statement, pairs: Sequence[Pair]) -> Pair | None:
    said = terms_of(f"{statement.whole or statement.text}", statement.language)
    specific = terms_of(statement.whole or statement.text, statement.language, "finished")
    scored = []
    for pair in (pair for pair in pairs if pair.note.is_task):
        noted = terms_of(pair.note.text.removeprefix(pair.note.language.to_do), pair.note.language)
        covered, explained = coverage(noted, said), coverage(specific, noted)
        if covered <= 0.7 and contrast([t for t in specific if t.start], [t for t in noted if t.start]):
            continue
        if (
            covered > 0.7
            or (covered >= 0.3 and explained > 0.7)
            or (covered >= 0.5 and pair.similarity > 0.6)
        ):
            scored.append((covered + explained, pair))
    scored.sort(key=lambda found: -found[0])
    tied = (
        len(scored) > 1 and scored[0][0] == scored[1][0] and scored[0][1].note.text != scored[1][1].note.text
    )
    return scored[0][1] if scored and not tied else None


def tells_it_is_done(pair: Pair) -> bool:
    """All of the task and nothing else, in the past tense: "passport's renewed"."""
    statement, note = pair.statement, pair.note
    task = terms_of(note.text.removeprefix(note.language.to_do), note.language)
    alike = coverage(task, statement.terms) == 1 == coverage(statement.terms, task)
    return (
        alike
        and statement.has("completed")
        and not (statement.has("negation") or statement.has("unfinished"))
    )


def to_forget(statement: Statement) -> tuple[Term, ...]:
    """Nothing for a bare "forget that"."""
    return terms_of(statement.text, statement.language, "forgetting")


def forgotten(topic: Sequence[Term], notes: Sequence[Note]) -> list[Note]:
    """Those that hold all of the topic or, failing that, the one that holds most of it."""
    scored = [(coverage(topic, note.terms), note) for note in notes]
    best = max((score for score, _ in scored), default=0)
    found = [note for score, note in scored if score == best]
    if best == 1:
        return found
    alone = best >= 0.5 and len({note.text for note in found}) == 1
    return found if alone and not contrast(topic, found[0].terms) else []


def each_forgotten(statement: Statement, notes: Sequence[Note]) -> list[Note]:
    """For a request that lists several things."""
    language = statement.language
    topics = [
        terms_of(text, language, "forgetting") for text in language["conjunction"].split(statement.text)
    ]
    return [
        note for topic in topics for note in notes if weight(topic) >= 1 and coverage(topic, note.terms) == 1
    ]


def is_copy(pair: Pair, best: Pair) -> bool:
    """Another wording of the same fact, which would otherwise outlive the change."""
    one, other = pair.note, best.note
    apart = one.entry.path == other.entry.path and one.setting != other.setting
    less, more = sorted((coverage(one.terms, other.terms), coverage(other.terms, one.terms)))
    return more == 1 and less > 0.7 and not apart and pair.fit >= best.fit - 0.5
