"""Reads the model-labelled examples."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dreamd.consolidation.entries import Entry
from dreamd.consolidation.learning.clauses import trim
from dreamd.consolidation.learning.language import CODES, Language, language
from dreamd.consolidation.parsing import parse

_HERE = Path(__file__).parent
_MARKS = {"-": "unrelated", "!": "outdates", "=": "repeats"}


@dataclass(frozen=True)
class Sentence:
    text: str
    language: Language
    kind: str


@dataclass(frozen=True)
class Scene:
    """A statement, what was said before it, and entries with its relation to each."""

    text: str
    context: str
    corrects: bool
    language: Language
    entries: list[tuple[Entry, str]]


def sentences() -> Iterator[Sentence]:
    """A line `[kind]` labels the sentences under it."""
    for code in CODES:
        kind = ""
        for line in _lines("sentences", code):
            if line.startswith("["):
                kind = line.strip("[]")
            else:
                yield Sentence(trim(line, language(code)) or line, language(code), kind)


def scenes() -> Iterator[Scene]:
    """A line is `[context >> ]statement`, then entries: ` !! ` outdated, ` == ` repeated, ` -- ` unrelated."""
    for code in CODES:
        for line in _lines("pairs", code):
            for mark in _MARKS:
                line = line.replace(f" {mark * 2} ", f"\n{mark}")
            said, *marked = line.split("\n")
            context, _, text = said.rpartition(" >> ")
            entries = [(parse("notes.md", f"- {one[1:]}\n").entries[0], _MARKS[one[0]]) for one in marked]
            corrects = language(code).has("correction", text)
            yield Scene(trim(text, language(code)), context, corrects, language(code), entries)


def _lines(folder: str, code: str) -> list[str]:
    return [
        line for line in (_HERE / folder / f"{code}.txt").read_text(encoding="utf-8").splitlines() if line
    ]
