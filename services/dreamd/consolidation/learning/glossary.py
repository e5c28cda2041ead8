"""Many labelled patterns, searched for at the cost of a few."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

Label = TypeVar("Label")


class Glossary(Generic[Label]):
    def __init__(self, patterns: Iterable[tuple[Label, str]], edges: str) -> None:
        """`edges` is what stands around each pattern, which takes the place of `{}`."""
        listed = list(patterns)
        self._patterns = [(label, re.compile(edges.format(p), re.IGNORECASE)) for label, p in listed]
        self._any = re.compile(f"(?={edges.format('|'.join(p for _, p in listed))})", re.IGNORECASE)

    def find(self, text: str) -> Iterator[tuple[Label, re.Match[str]]]:
        """Each pattern's matches in turn. Those of different patterns may overlap."""
        starts = [match.start() for match in self._any.finditer(text)]
        for label, pattern in self._patterns if starts else ():
            end = 0
            for start in starts:
                if start >= end and (match := pattern.match(text, start)):
                    end = match.end()
                    yield label, match

    def labels_in(self, text: str) -> list[Label]:
        """Once for each pattern that matches."""
        return list({match.re: label for label, match in self.find(text)}.values())
