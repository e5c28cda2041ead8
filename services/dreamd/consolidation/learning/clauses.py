"""Cuts what a person wrote into clauses, leaving out what they only pasted."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dreamd.consolidation.learning.language import Language, language_of

# Anything longer is a document or a log. The limit also bounds the work of every cue pattern.
LONGEST_SENTENCE = 600
_MOST_ALIKE_LINES = 5

_NOT_SPEECH = re.compile(r"^[ \t]*(```|~~~|\"\"\").*?(?:^[ \t]*\1|\Z)|^[ \t]*[>|$][^\n]*", re.M | re.S)
_QUOTED = re.compile(
    r'"[^"\n]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|『[^『』]{1,400}』|《[^《》]{1,80}》|`[^`\n]{1,400}`'
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,200}'(?!\w)"
)
_SENTENCE_END = re.compile(r"(?<![.!?])[.!?]+(?=\s|$)|[。！？…]+|[!?](?=[^\x00-\x7f])|\n")
_BULLET = re.compile(r"\s*(?:[-*•・]|\d{1,2}[.)])\s+")
_STRESS = re.compile(r"(?<!\S)\*{1,2}([A-Za-z]+)\*{1,2}(?![\w/])")
_EDGES = " \t\r\n,，、:：;；.。!！?？…~-–—"


@dataclass(frozen=True)
class Clause:
    # Without lead-in and closing punctuation.
    text: str
    # Where it stands in the turn, lead-in included.
    start: int
    end: int
    sentence: int
    asked: bool
    language: Language


def split_clauses(text: str, nearby: Language | None = None) -> list[Clause]:
    text = text.replace("’", "'")
    spoken = _NOT_SPEECH.sub(lambda block: "\n" * len(block[0]), text)
    spoken = _without_data(spoken)
    # Quotations stay in their clause, but nothing inside them is a boundary or a cue.
    outline = outline_of(spoken)
    clauses: list[Clause] = []
    for number, (start, end) in enumerate(_sentences(outline)):
        if end - start > LONGEST_SENTENCE:
            continue
        language = language_of(text[start:end], nearby)
        pasted = language["pasted"].search(outline, start, min(end + 1, len(outline)))
        spans = list(_clause_spans(outline, start, pasted.end() if pasted else end, language))
        for first, last in spans:
            said = trim(text[first:last], language)
            if outline[first:last].strip(_EDGES + "□") and said:
                asked = last == spans[-1][1] and outline[first:last].rstrip("!！ \r\n").endswith(("?", "？"))
                clauses.append(Clause(said, first, last, number, asked, language))
        if pasted:
            break
    return clauses


def _without_data(text: str) -> str:
    """Blanks the lines of a log or a listing: many that differ only in their numbers."""
    lines = text.split("\n")
    shapes = [re.sub(r"\d+", "0", line.strip()) for line in lines]
    counts = Counter(shapes)
    return "\n".join(
        " " * len(line) if counts[shape] > _MOST_ALIKE_LINES else line
        for line, shape in zip(lines, shapes, strict=True)
    )


def trim(text: str, language: Language) -> str:
    """Without what is said before and after the point."""
    text = _BULLET.sub("", text, count=1) if _BULLET.match(text) else text
    text = text.rstrip(_EDGES).lstrip(_EDGES.replace(".", "").replace("-", "").replace("~", ""))
    text = _STRESS.sub(r"\1", text)
    while (lead_in := language["lead_in"].match(text)) and lead_in.end():
        text = text[lead_in.end() :].lstrip(" ,，、:：!！")
    while tail := re.search(f"(?:{language['tail'].pattern})$", text, re.IGNORECASE):
        text = text[: tail.start()].rstrip(_EDGES)
    return text


def outline_of(text: str) -> str:
    """As long as `text`, with its quotations blanked."""
    return _QUOTED.sub(lambda quote: "□" * len(quote[0]), text)


def quotations_in(text: str) -> list[str]:
    return _QUOTED.findall(text)


def without_quotations(text: str) -> str:
    return _QUOTED.sub("□", text)


def _sentences(outline: str) -> Iterator[tuple[int, int]]:
    start = 0
    abbreviation = language_of("")["abbreviation"]
    for stop in _SENTENCE_END.finditer(outline):
        if stop[0] == "." and abbreviation.search(outline, max(start, stop.start() - 8), stop.end()):
            continue
        if (
            stop[0] == "."
            and outline[start - 1 : start] in "\n"
            and _BULLET.fullmatch(outline, start, stop.end() + 1)
        ):
            continue
        if outline[start : stop.start()].strip():
            yield start, stop.end()
        start = stop.end()
    if outline[start:].strip():
        yield start, len(outline)


def _clause_spans(outline: str, start: int, end: int, language: Language) -> Iterator[tuple[int, int]]:
    for boundary in language["boundary"].finditer(outline, start, end):
        before = trim(outline[start : boundary.start()], language)
        if before and (boundary[0].startswith(";") or not language["opening"].match(before)):
            yield start, boundary.start()
            start = boundary.end()
    yield start, end
