"""Rewrites an outdated entry, changing as little of it as the statement allows."""

import re
from collections.abc import Sequence

from dreamd.consolidation.learning.comparison import Pair
from dreamd.consolidation.learning.language import Language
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
from dreamd.consolidation.learning.wording import entry_text

Span = tuple[int, int]

_CELL = re.compile(r"(?:\\\||[^|])+")


def revised(pair: Pair) -> str | None:
    """The entry's new body, "" if nothing of it is left, or None if it cannot be changed without risk."""
    statement, note = pair.statement, pair.note
    body = note.entry.body
    terms = terms_of(body, note.language)
    if statement.kind in ("ended", "done") and not (pair.names_old_value and pair.only_said):
        return without(body, note.language, shared(terms, statement.terms), is_row=bool(note.entry.columns))
    if not pair.opposed:
        for swap in (_named_value, _like_values, _cell if note.entry.columns else _only_difference):
            if edits := swap(pair, terms):
                return _apply(body, edits)
    if note.entry.columns or not statement.whole:
        return None
    parts = parts_of(body, note.language)
    text = entry_text(statement, name_project=bool(pair.cast.projects_in(note.text)))
    touched = [part for part in parts if any(t.within(part) for t in shared(terms, statement.terms))]
    if len(touched) == len(parts) or len(parts) == 1:
        return _ended_like(body, text, note.language)
    if len(touched) != 1:
        return None
    text = text.removesuffix(statement.language.full_stop)
    return _apply(body, [(touched[0], text if body[touched[0][0]].isupper() else text[0].lower() + text[1:])])


def parts_of(body: str, language: Language) -> list[Span]:
    """The stretches of an entry that each say something of their own."""
    end = len(body.rstrip(".。"))
    outline = language["aside"].sub(lambda aside: "□" * len(aside[0]), body[:end])
    cuts = [
        cut
        for cut in language["part"].finditer(outline)
        if not language.has("abbreviation", outline[: cut.start() + 1])
    ]
    spans = zip([0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), end], strict=True)
    return [(start, stop) for start, stop in spans if terms_of(body[start:stop], language)] or [(0, end)]


def without(body: str, language: Language, named: Sequence[Term], is_row: bool) -> str | None:
    """The body less the one part that `named` is in. "" if that is all of it, or what the rest is said of."""
    if is_row:
        first = next(cell for cell in _CELL.finditer(body) if cell[0].strip())
        return "" if named and all(term.within(first.span()) for term in named) else None
    parts = parts_of(body, language)
    touched = [at for at, part in enumerate(parts) if any(term.within(part) for term in named)]
    if len(parts) == 1 or len(touched) == len(parts):
        return ""
    if len(touched) != 1:
        return None
    at = touched[0]
    if at:
        return body[: parts[at - 1][1]] + body[parts[at][1] :]
    # "Plays tennis and squash" keeps its verb.
    start = min(term.start for term in named)
    listed = len(terms_of(body[slice(*parts[1])], language)) == 1 or language.code != "en"
    kept = (
        body[:start] + body[parts[1][0] :] if listed and named[-1].end == parts[0][1] else body[parts[1][0] :]
    )
    return kept[0].upper() + kept[1:] if body[0].isupper() else kept


def _named_value(pair: Pair, terms: Sequence[Term]) -> list[tuple[Span, str]]:
    """ "From Yarn to pnpm": the statement names what goes."""
    statement, body = pair.statement, pair.note.entry.body
    old = runs(shared(terms, statement.old_terms), body)
    if not pair.names_old_value or len(old) != 1:
        return []
    span = statement.language.capture("new_value", statement.text)
    new = [term for term in statement.current_terms if term.within(span)] or pair.only_said
    if len(old[0]) == 1 and old[0][0].kind in VALUES:
        new = [term for term in new if term.kind == old[0][0].kind][:1]
    elif span and new:
        # A word that the entry has already, such as "plan" in "to the Family plan", is not part of the value.
        new = missing(new, missing(terms, statement.old_terms)) or new
        return [(_span(old[0]), statement.text[slice(*_span(new))])]
    found = runs(new, statement.text)
    rest = [t for t in missing(terms, statement.terms) if t.kind in VALUES and t.kind in pair.clashing_values]
    if len(found) != 1 or (rest and old[0][0].kind not in VALUES):
        return []
    return [(_span(old[0]), statement.text[slice(*_span(found[0]))])]


def _like_values(pair: Pair, terms: Sequence[Term]) -> list[tuple[Span, str]]:
    """A weekday for a weekday, a number for the number with the same words around it."""
    statement, body = pair.statement, pair.note.entry.body
    own = missing(terms, statement.current_terms)
    edits = []
    for new in (term for term in pair.only_said if term.kind in VALUES):
        rivals = [term for term in own if term.kind == new.kind]
        ranked = sorted(((_closeness(pair, new, old, terms), old.start, old) for old in rivals), reverse=True)
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            return []
        old = ranked[0][2]
        if _unit_changed(pair, new, old, own):
            return []
        edits.append(
            (_span([old]), _in_style(statement.text[new.start : new.end], body[old.start : old.end]))
        )
    others = [term for term in pair.only_said if term.kind not in VALUES]
    says_more = weight(others) > 1 and statement.whole and len(parts_of(body, pair.note.language)) == 1
    return [] if (says_more and not pair.note.entry.columns) or len(dict(edits)) < len(edits) else edits


def _closeness(pair: Pair, new: Term, old: Term, terms: Sequence[Term]) -> float:
    body = pair.note.entry.body
    unit = re.sub(r"[\d.,]", "", new.key) == re.sub(r"[\d.,]", "", old.key)
    digits = -abs(len(new.key) - len(old.key)) / 10
    if pair.note.entry.columns:
        around = terms_of(_column_at(pair, old.start), pair.note.language)
    else:
        part = next((part for part in parts_of(body, pair.note.language) if old.within(part)), None)
        around = tuple(term for term in terms if term.within(part))
    return 2 * weight(shared(around, pair.statement.terms)) + unit + digits


def _unit_changed(pair: Pair, new: Term, old: Term, own: Sequence[Term]) -> bool:
    """ "14 Tansy Lane" is not mended by a new number alone, nor "10 minutes" by the 2 of "2 hours"."""
    after_new = any(0 <= term.start - new.end <= 1 for term in pair.only_said if term.kind not in VALUES)
    after_old = any(0 <= term.start - old.end <= 1 for term in own if term.kind not in VALUES)
    return new.kind == "number" and after_old and (after_new or (new.key[-1].isalpha() and old.key.isdigit()))


def _cell(pair: Pair, terms: Sequence[Term]) -> list[tuple[Span, str]]:
    """The cell whose column the statement names."""
    statement, note = pair.statement, pair.note
    new = runs(pair.only_said, statement.text)
    cells = [cell for cell in _CELL.finditer(note.entry.body) if cell[0].strip()][1:]
    named = [
        cell
        for cell in cells
        if pair.is_about(_column_at(pair, cell.start() + 1))
        and not coverage(terms_of(cell[0], note.language), statement.current_terms)
    ]
    if len(new) != 1 or len(named) != 1:
        return []
    start = named[0].end() - len(named[0][0].lstrip())
    value = statement.text[slice(*_span(new[0]))]
    return [((start, start + len(named[0][0].strip())), _in_style(value, named[0][0].strip()))]


def _only_difference(pair: Pair, terms: Sequence[Term]) -> list[tuple[Span, str]]:
    """The statement has one thing that the entry lacks, and the entry one name that it can stand for."""
    statement, body = pair.statement, pair.note.entry.body
    new = runs(pair.only_said, statement.text)
    keys = {term.key for term in pair.only_noted}
    old = runs([term for term in terms if term.key in keys], body)
    if len(old) > 1:
        # What opens an entry is mostly whom it is about.
        old = [run for run in old if run[0].start > 0] if not (new and new[0][0].start == 0) else old[:1]
    if len(old) > 1:
        old = [names for run in old if (names := [term for term in run if term.kind == "name"])]
    elif old and old[0][0].kind == "word" and old[0][-1].kind == "name":
        old = [[term for term in old[0] if term.kind != "word"]]
    if len(new) != 1 or len(old) != 1:
        return []
    if (new[0][0].kind in VALUES) != (old[0][0].kind in VALUES):
        return []
    whole = statement.whole and len(parts_of(body, pair.note.language)) == 1
    if whole and old[0][0].kind == "word" and not (pair.common or pair.attributes):
        return []
    span = _span(old[0])
    return [(span, _in_style(statement.text[slice(*_span(new[0]))], body[slice(*span)]))]


def _column_at(pair: Pair, offset: int) -> str:
    body, columns = pair.note.entry.body, pair.note.entry.columns
    at = len(re.findall(r"(?<!\\)\|", body[:offset])) - body.startswith("|")
    return columns[at] if 0 <= at < len(columns) else ""


def _in_style(new: str, old: str) -> str:
    """Takes over the capitals and the plural of "Tuesdays", and the unit of "50MB"."""
    if new.isdigit() and (around := re.fullmatch(r"([$€£]?)[\d.,]+(%|[A-Za-z]{0,3})", old)):
        return around[1] + new + around[2]
    if new.lower().endswith("day") and old.endswith("days"):
        new += "s"
    capitalised = (
        all(word.istitle() for word in old.split() if word.isalpha())
        and old[-1].islower()
        and old != old.lower()
    )
    return (
        re.sub(r"(?<!\S)[a-z](?=[a-z]*(?!\S))", lambda m: m[0].upper(), new)
        if capitalised and new.islower()
        else new
    )


def _ended_like(body: str, text: str, language: Language) -> str:
    return text if body.rstrip("*_").endswith((".", "。")) else text.removesuffix(language.full_stop)


def _span(terms: Sequence[Term]) -> Span:
    return terms[0].start, terms[-1].end


def _apply(body: str, edits: Sequence[tuple[Span, str]]) -> str:
    for (start, end), text in sorted(edits, reverse=True):
        body = body[:start] + text.replace("|", "\\|") + body[end:]
    return body
