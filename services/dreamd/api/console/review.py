"""A report, arranged for reading: by file, and a page at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, Protocol, TypeVar

from dreamd.api.console.visit import Visit
from dreamd.contracts.report import Change, Evidence

Item = TypeVar("Item")

CHANGES_A_PAGE = 50
OTHERS_A_PAGE = 20


class Citing(Protocol):
    evidence: list[Evidence]


@dataclass(frozen=True)
class Part(Generic[Item]):
    """One page of a list. `parameter` holds its number in the page's address."""

    parameter: str
    items: Sequence[Item]
    number: int
    pages: int
    skipped: int
    total: int


def part(visit: Visit, parameter: str, items: Sequence[Item], size: int = OTHERS_A_PAGE) -> Part[Item]:
    pages = max(-(-len(items) // size), 1)
    number = min(visit.number(parameter) or 1, pages)
    skipped = (number - 1) * size
    return Part(parameter, items[skipped : skipped + size], number, pages, skipped, len(items))


def place(change: Change) -> tuple[str, int]:
    """Where a change is listed. One that also keeps the index true belongs with its note."""
    edit = min(change.edits, key=lambda edit: edit.path.rpartition("/")[2] == "MEMORY.md", default=None)
    return (edit.path, edit.offset) if edit else ("", 0)


def in_reading_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=place)


def by_file(changes: Iterable[Change]) -> list[tuple[str, list[Change]]]:
    return [(path, list(run)) for path, run in groupby(changes, key=lambda change: place(change)[0])]


def matching(changes: Iterable[Change], show: str | None, find: str) -> list[Change]:
    """`show` is a kind of change, `undone` or `standing`. `find` is part of a path or of the changed text."""
    wanted = find.strip().casefold()
    return [
        change
        for change in changes
        if show in (None, change.op, "undone" if change.undone else "standing")
        and (not wanted or any(wanted in f"{e.path}\n{e.before}\n{e.after}".casefold() for e in change.edits))
    ]


def cited_sessions(*lists: Iterable[Citing]) -> set[str]:
    return {
        cited.session_id for items in lists for item in items for cited in item.evidence if cited.session_id
    }
