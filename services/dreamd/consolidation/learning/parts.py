"""An entry that says several things, and how to take one of them out."""

import re
from collections.abc import Sequence

from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.terms import Term, coverage, shared, terms_of

Span = tuple[int, int]

CELL = re.compile(r"(?:\\\||[^|])+")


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


def without(note: Note, said: Sequence[Term]) -> str | None:
    """The body less the part that `said` names. "" if that is all of it, None if no one part is meant."""
    body, language = note.entry.body, note.language
    terms = terms_of(body, language)
    named = shared(terms, said)
    if note.entry.columns:
        key = next(cell for cell in CELL.finditer(body) if cell[0].strip())
        in_key = [term for term in named if term.within(key.span())]
        return "" if in_key and in_key == named and coverage(said, note.terms) >= 0.5 else None
    parts = parts_of(body, language)
    inside = [[term for term in terms if term.within(part)] for part in parts]
    touched = [at for at, own in enumerate(inside) if shared(own, said)]
    if len(parts) == 1 or (len(touched) == len(parts) and coverage(terms, said) > 0.7):
        return ""
    # The first part names the subject as well, so another that is touched is the one meant.
    touched = touched[1:] if len(touched) == 2 and touched[0] == 0 else touched
    if len(touched) != 1:
        return None
    if at := touched[0]:
        # A part may have no terms, so the one before is found by its separator.
        cut = max(
            cut.start()
            for cut in language["part"].finditer(body, 0, parts[at][0] + 1)
            if cut.start() < parts[at][0]
        )
        return body[:cut] + body[parts[at][1] :]
    if not language.has("conjunction", body[parts[0][1] :]):
        # "Plays tennis, on Saturdays": what follows only describes what ended.
        return "" if len(parts) == 2 and language["detail"].match(body, parts[1][0]) else None
    if len(inside[1]) > 2 and language.code == "en":
        rest = body[parts[1][0] :]
        return rest[0].upper() + rest[1:]
    # "Plays tennis and squash" keeps its verb.
    item = [term for term in named if term.within(parts[0]) and term.start > 0] or named
    return body[: item[0].start] + body[parts[1][0] :]
