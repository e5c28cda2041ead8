"""A memory file as a dream sees it: masked, then parsed."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from dreamd.consolidation.parsing import Document, parse
from dreamd.consolidation.secrets import MASK, Span, mask_spans, secret_spans


@dataclass(frozen=True)
class Note:
    original: str
    # In `original`.
    secrets: list[Span]
    document: Document

    @cached_property
    def masks(self) -> list[Span]:
        """Where each secret's mask stands in the masked text."""
        starts = (start - shift for (start, _), shift in zip(self.secrets, self._shifts, strict=False))
        return [(start, start + len(MASK)) for start in starts]

    @cached_property
    def _shifts(self) -> list[int]:
        return list(accumulate((end - start - len(MASK) for start, end in self.secrets), initial=0))

    def unmasked_offset(self, offset: int) -> int:
        """The place in `original` of a place in the masked text that is not inside a mask."""
        return offset + self._shifts[bisect_right(self.masks, offset, key=lambda span: span[1])]


def read_note(path: str, text: str) -> Note:
    secrets = secret_spans(text)
    return Note(text, secrets, parse(path, mask_spans(text, secrets)))
