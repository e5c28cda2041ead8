"""Writes a statement's values into an entry, in that entry's style."""

import re
from collections.abc import Sequence

from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.parts import Span
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.terms import Term

# The entry's terms that go, and the statement's that take their place.
Swap = tuple[Sequence[Term], Sequence[Term]]


def swapped(pair: Pair, swaps: Sequence[Swap]) -> str:
    body = pair.note.entry.body
    spans: list[tuple[Span, Sequence[Term]]] = [((old[0].start, old[-1].end), new) for old, new in swaps]
    for (start, end), new in sorted(spans, key=lambda swap: swap[0], reverse=True):
        said = pair.statement.text[new[0].start : _end_of_name(new[-1], pair.statement)]
        if len(new) == 1 and new[0].kind in ("weekday", "month") and said.isascii() and end - start > 4:
            # "Wed" for "Monday" is written out.
            said = new[0].key.title() if len(said) < len(new[0].key) else said
        elif new[0].kind == "weekday" and body[start].isupper():
            said = said[0].upper() + said[1:]
        value = _in_style(said, body[start:end], pair.statement)
        head = body[:start]
        if (article := re.search(r"\b([Aa])n? $", head)) and value[0].isalpha() and value[0] not in "uUhH":
            head = head[: article.end(1)] + ("n " if value[0].lower() in "aeio" else " ")
        body = head + value.replace("|", "\\|") + body[end:]
    return body


def _end_of_name(last: Term, statement: Statement) -> int:
    """A character of a name may be filler elsewhere, as 才 of 育才 is."""
    end, span = last.end, statement.new_span
    if last.kind != "character" or not span or not span[0] < end < span[1]:
        return end
    taken = any(term.start == end for term in statement.terms)
    return end + (not taken and statement.text[end] >= "一" and statement.text[end] not in "的了吧")


def _in_style(new: str, old: str, statement: Statement) -> str:
    """Takes over the capitals and the plural of "Tuesdays", and the unit of "50MB"."""
    if new.isdigit() and (around := re.fullmatch(r"([$€£]?)[\d.,]+(%| ?[A-Za-z]{0,3})", old)):
        return around[1] + new + around[2]
    if new.lower().endswith("day") and old.endswith("days"):
        new += "s"
    elif new.lower().endswith("days") and old.endswith("day"):
        new = new[:-1]
    words = [word for word in old.split() if word.isalpha()]
    # Someone who types capitals meant the lower case of "pnpm".
    careless = statement.language.code == "en" and statement.text.removeprefix("I ").islower()
    if (
        words
        and all(map(str.istitle, words))
        and new.islower()
        and (careless or new.endswith(("day", "days")))
    ):
        return re.sub(r"(?<!\S)[a-z](?=[a-z]*(?!\S))", lambda letter: letter[0].upper(), new)
    return new
