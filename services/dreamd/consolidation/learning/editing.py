"""Rewrites an outdated entry, changing as little of it as the statement allows."""

import re
from collections.abc import Sequence

from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.parts import CELL, parts_of, without
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.subjects import attribute_spans, attributes_of
from dreamd.consolidation.learning.swaps import Swap, swapped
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
from dreamd.consolidation.learning.wording import entry_text, in_place_of

_WHEN = ("weekday", "month", "date")


def revised(pair: Pair) -> str | None:
    """The entry's new body, "" if nothing of it is left, or None if it cannot be changed without risk."""
    statement, note = pair.statement, pair.note
    terms = terms_of(note.entry.body, note.language)
    if statement.kind in ("ended", "done") and not (pair.names_old_value and pair.only_said):
        return without(note, statement.terms)
    if not pair.opposed:
        for find in (
            _named_value,
            _like_values,
            _like_address,
            *((_cell,) if note.entry.columns else _IN_PROSE),
        ):
            if (swaps := find(pair, terms)) and all(_reads_well(pair, swap) for swap in swaps):
                return swapped(pair, swaps)
    return None if note.entry.columns or not statement.whole else _restated(pair, terms)


def amended(pair: Pair, earlier: Statement) -> str | None:
    """The entry that `earlier` wrote, with the statement's value for one that `earlier` gave."""
    swaps = _like_values(pair, shared(terms_of(pair.note.entry.body, pair.note.language), earlier.terms))
    return swapped(pair, swaps) if swaps else None


def _reads_well(pair: Pair, swap: Swap) -> bool:
    """A verb is no value, and "the library" cannot stand in "Nadia's house"."""
    (old, new), statement = swap, pair.statement
    if new[0].kind in VALUES:
        return True
    if pair.note.entry.body[old[-1].end :].startswith("'s ") and new[-1].kind != "name":
        return statement.text[new[-1].end :].startswith("'s")
    return weight(new) <= 5 and not statement.language.has("verb_position", statement.text[: new[0].start])


def _restated(pair: Pair, terms: Sequence[Term]) -> str | None:
    """The statement takes the place of the entry, or of the one part of it that it speaks of."""
    statement, note, body = pair.statement, pair.note, pair.note.entry.body
    parts = parts_of(body, note.language)
    text = entry_text(statement, name_project=bool(pair.cast.projects_in(note.text) or note.project))
    touched = [part for part in parts if any(t.within(part) for t in shared(terms, statement.terms))]
    if len(parts) > 1 and len(touched) == len(parts) and pair.only_noted:
        # "Not allergic to latex" touches both halves of "Allergic to penicillin and latex".
        if pair.opposed:
            return without(note, statement.terms) or None
        if len(runs(pair.only_noted, note.text)) > len(runs(pair.only_said, statement.text)):
            return None
    if len(parts) == 1 or len(touched) == len(parts):
        others = {t.kind for t in pair.only_noted if t.kind in VALUES} - pair.clashing_values
        return None if others and pair.clashing_values else in_place_of(note, statement, text)
    if len(touched) != 1:
        return None
    (start, end), text = touched[0], text.removesuffix(statement.language.full_stop)
    return body[:start] + (text if body[start].isupper() else text[0].lower() + text[1:]) + body[end:]


def _named_value(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """The statement names what goes, as "from Yarn to pnpm" does."""
    statement, body = pair.statement, pair.note.entry.body
    old = runs(missing(shared(terms, statement.old_terms), statement.current_terms), body)
    if not pair.names_old_value or len(old) != 1:
        return []
    if kinds := [term.kind for term in old[0] if term.kind in VALUES]:
        value = [term for term in old[0] if term.kind in VALUES]
        new = [term for term in pair.only_said if term.kind == kinds[0]]
        return [(value, new)] if len(value) == len(new) == 1 == len(old[0]) else []
    if pair.clashing_values:
        return []
    # A word that the entry has already, such as "plan" in "to the Family plan", is not part of the value.
    named = [term for term in statement.current_terms if term.within(statement.new_span)]
    new_runs = (
        [own] if (own := missing(named, missing(terms, old[0]))) else runs(pair.only_said, statement.text)
    )
    if len(new_runs) != 1:
        return []
    return [(_whole_name(old[0], terms, pair), new_runs[0])]


def _whole_name(old: list[Term], terms: Sequence[Term], pair: Pair) -> list[Term]:
    """ "The Skoda" is all of "Skoda Fabia"."""
    body, language = pair.note.entry.body, pair.note.language
    names = missing([t for t in terms if t.kind in ("name", "character")], pair.statement.current_terms)
    run = next((run for run in runs(names, body) if set(old) <= set(run)), old)
    if all(term.kind == "name" for term in run) or language.has("article", body[: run[0].start]):
        return run
    # Without capitals, only an article shows where a name begins.
    return next(
        (run for run in runs([t for t in names if t.kind == "name"], body) if set(old) <= set(run)), old
    )


def _like_address(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """A host, path or mail address for the only other one of its form."""

    def form(term: Term) -> str:
        return next((mark for mark in "@/." if mark in term.key), "") if term.kind == "name" else ""

    new = [term for term in pair.only_said if form(term)]
    old = [term for term in missing(terms, pair.statement.terms) if new and form(term) == form(new[0])]
    return [(old, new)] if len(old) == len(new) == 1 else []


def _like_values(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """A weekday for a weekday, a number for the number with the same words around it."""
    statement, body = pair.statement, pair.note.entry.body
    own = missing(terms, statement.current_terms)
    swaps: list[Swap] = []
    for new in (term for term in pair.only_said if term.kind in VALUES):
        clock = (
            {"time", "number"}
            if new.kind == "number" and int(new.key.isdigit() and len(new.key) < 3)
            else set()
        )
        rivals = [t for t in own if t.kind == new.kind] or [t for t in own if t.kind in clock]
        ranked = sorted(rivals, key=lambda old: -_closeness(pair, new, old, terms))
        scores = [_closeness(pair, new, old, terms) for old in ranked[:2]]
        if (
            not ranked
            or scores[0] < -9
            or scores[1:] == scores[:1]
            or any(ranked[0] in old for old, _ in swaps)
        ):
            return []
        swaps.append(_with_neighbours(pair, ranked[0], new, runs(own, body)))
    unplaced = weight(pair.only_said) - sum(weight(new) for _, new in swaps)
    says_all = statement.whole and weight(pair.only_noted) <= sum(weight(old) for old, _ in swaps)
    return [] if unplaced > 1 and says_all and not pair.note.entry.columns else swaps


def _closeness(pair: Pair, new: Term, old: Term, terms: Sequence[Term]) -> float:
    note, said = pair.note, pair.statement.terms
    if note.entry.columns:
        around = 3.0 * pair.is_about(_column_at(pair, old.start))
    else:
        part = next((part for part in parts_of(note.entry.body, note.language) if old.within(part)), None)
        # Words at the very start are the subject of every part.
        around = weight(shared([t for t in terms[1:] if t.within(part)], said))
    units = _unit(new, said), _unit(old, terms)
    named = 5 * bool(shared([old], pair.statement.old_terms))
    several = note.entry.columns or len(parts_of(note.entry.body, note.language)) > 1
    if several and old.kind == "number" and not (around or named or units[0] == units[1] != ""):
        # Nothing says that it is this one, unless it at least looks like it.
        return -9 - (sum(map(str.isdigit, new.key)) != sum(map(str.isdigit, old.key)))
    return around + named + 3 * (units[0] == units[1] != "") - abs(len(new.key) - len(old.key)) / 10


def _unit(value: Term, terms: Sequence[Term]) -> str:
    return re.sub(r"[\d.,]", "", value.key) or _after(terms, [value])


def _with_neighbours(pair: Pair, old: Term, new: Term, old_runs: list[list[Term]]) -> Swap:
    """A house number takes its street along, and a number its unit, where both sides have one."""
    old_run = next(run for run in old_runs if old in run)
    new_run = next(run for run in runs(pair.only_said, pair.statement.text) if new in run)
    at, to = old_run.index(old), new_run.index(new)
    daypart = pair.statement.language["daypart"]
    was = daypart.match(pair.note.entry.body, old_run[at + 1].start) if old_run[at + 1 :] else None
    now = daypart.match(pair.statement.text, new_run[to + 1].start) if new_run[to + 1 :] else None
    if was and now:
        return [old, Term("", *was.span(), "word")], [new, Term("", *now.span(), "word")]
    if sum(term.kind in VALUES for term in new_run) > 1 or new.kind not in ("number", "date"):
        return [old], [new]
    before = at > 0 and to > 0 and old_run[at - 1].kind == new_run[to - 1].kind != "word"
    after = at + 1 < len(old_run) and (to + 1 < len(new_run) or new.key[-1].isalpha() > old.key[-1].isalpha())
    # A name goes whole, but of plain words only the unit.
    reach = len(old_run) if after and old_run[at + 1].kind != "word" else at + 1 + after
    return old_run[0 if before else at : reach], new_run[0 if before else to : None if after else to + 1]


def _cell(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """The cell whose column the statement names."""
    statement = pair.statement
    new = runs(pair.only_said, statement.text)
    cells = [cell for cell in CELL.finditer(pair.note.entry.body) if cell[0].strip()][1:]
    meant = [cell for cell in cells if pair.is_about(_column_at(pair, cell.start() + 1))]
    meant = meant or [cell for cell in cells if not any(map(str.isdigit, cell[0]))]
    if len(new) != 1 or len(meant) != 1:
        return []
    if new[0][0].kind == "number" and not any(map(str.isdigit, meant[0][0])):
        return []
    if coverage([term for term in terms if term.within(meant[0].span())], statement.current_terms) == 1:
        return []
    start = meant[0].end() - len(meant[0][0].lstrip())
    return [([Term("", start, start + len(meant[0][0].strip()), "name")], new[0])]


def _only_difference(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """The statement has one thing that the entry lacks, and the entry one that it can stand for."""
    statement, note, body = pair.statement, pair.note, pair.note.entry.body
    new = runs(pair.only_said, statement.text)
    if len(new) > 1:
        # In "at Veolia since Monday" the day is no value of the entry's.
        undated = [run for run in new if any(term.kind not in _WHEN for term in run)]
        new = [run for run in new if run[0].within(statement.new_span)] or undated
    keys = {term.key for term in pair.only_noted}
    verb = note.language["about_user"].match(body)
    old = runs([t for t in terms if t.key in keys and not t.within(verb and verb.span())], body)
    if len(new) != 1:
        return []
    # Nor is it in "at Veolia Monday".
    if new[0][-1].kind in _WHEN and new[0][0].kind not in VALUES:
        new = [new[0][:-1]]
    if (
        new[0][0].start == 0
        and len(new[0]) == 2
        and statement.language["verb"].match(statement.text, new[0][1].start)
    ):
        new = [new[0][:1]]
    if lead := _lead(statement.text, new[0]):
        # "At Veolia" is for "at Dunn", not for "as a clerk".
        old = [run for run in old if _lead(body, run) == lead] or old
    # "Team" in "Team lead is Hugo" only describes what both speak of.
    old = [run for run in old if run[0].start or not _runs_into(run, pair)] or old
    opens = new[0][0].start == 0 and not pair.is_terse and statement.language.code == "en"
    if len(old) > 1 and opens and old[0][0].start == 0:
        old = old[:1]
    elif len(old) > 1:
        # What opens an entry is mostly whom it is about.
        old = [run for run in old if run[0].start > 0]
    if len(old) > 1 or (old and old[0][0].kind == "word" and old[0][-1].kind == "name"):
        old = [names for run in old if (names := [term for term in run if term.kind == "name"])] or old
    if len(old) > 1 and len(parts := parts_of(body, note.language)) > 1:
        meant = [part for part in parts if any(t.within(part) for t in shared(terms, statement.terms))]
        old = [run for run in old if meant and run[0].within(meant[-1])]
    if len(old) != 1 or (new[0][0].kind in VALUES) != (old[0][0].kind in VALUES):
        return []
    # A verb cannot be swapped for a noun, so plain words go only where the two are built alike.
    plain = old[0][0].kind != "name" and statement.whole and not pair.is_terse
    if old[0][0].kind == "word" and statement.whole and not (pair.common or pair.attributes):
        return []
    placed = new[0][0].within(statement.new_span) and old[0][0].kind == "character" and bool(pair.attributes)
    placed = placed or _after(statement.terms, new[0]) == _after(terms, old[0]) != ""
    if plain and not placed and (old[0][0].start == 0) != (new[0][0].start == 0):
        return []
    return [(old[0], new[0])]


def _runs_into(run: Sequence[Term], pair: Pair) -> bool:
    noun = next((term for term in pair.common if term.start == run[-1].end + 1), None)
    label = pair.note.language["label"].match(pair.note.text)
    return bool(noun and label and noun.within(label.span()))


def _after(terms: Sequence[Term], run: Sequence[Term]) -> str:
    return next((term.key for term in terms if 0 <= term.start - run[-1].end <= 1), "")


def _lead(text: str, run: Sequence[Term]) -> str:
    """The word or character before a run."""
    found = re.search(r"(?:[a-z]+|[^\W\d])$", text[: run[0].start].rstrip().lower()[-12:])
    return found[0] if found else ""


def _like_tool(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """One package manager for another, whatever stands around them."""
    new = runs(pair.only_said, pair.statement.text)
    spans = [
        span
        for name, span in attribute_spans(pair.note.entry.body, pair.note.language)
        if name in pair.attributes
    ]
    keys = {term.key for term in pair.only_noted}
    old = [term for term in terms if term.key in keys and any(map(term.within, spans))]
    if label := pair.note.language["label"].match(pair.note.entry.body):
        old = [term for term in old if not term.within(label.span())] or old
    if (
        len(new) != 1
        or len(new[0]) != 1
        or len(old) != 1
        or not attributes_of(new[0][0].key, pair.note.language)
    ):
        return []
    # A model's name and number go with its make.
    named = [t for t in terms if t in old or (t.kind in ("name", "number") and t.key in keys)]
    return [(next(run for run in runs(named, pair.note.entry.body) if old[0] in run), new[0])]


def _in_step(pair: Pair, terms: Sequence[Term]) -> list[Swap]:
    """Two things each, built alike: "a planner at Veolia" for "a clerk at Dunn"."""
    text, body, keys = pair.statement.text, pair.note.entry.body, {term.key for term in pair.only_noted}
    new, old = runs(pair.only_said, text), runs([t for t in terms if t.key in keys and t.start], body)
    if len(new) != 2 or len(old) != 2 or not pair.attributes:
        return []
    joints = {whole[two[0][-1].end : two[1][0].start].strip() for whole, two in ((text, new), (body, old))}
    return list(zip(old, new, strict=True)) if len(joints) == 1 else []


_IN_PROSE = (_like_tool, _in_step, _only_difference)


def _column_at(pair: Pair, offset: int) -> str:
    body, columns = pair.note.entry.body, pair.note.entry.columns
    at = len(re.findall(r"(?<!\\)\|", body[:offset])) - body.startswith("|")
    return columns[at] if 0 <= at < len(columns) else ""
