"""The six measures, and the two baselines that they are read against."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from benchmarks.quality.case import Case

Files = Mapping[str, str]

MEASURES = ("kept", "learned", "retired", "merged", "clean", "lean")
# A longer new line counts as several, so that running entries together does not look lean.
LINE_WIDTH = 300

# The scorer does its own reading, so that a fault in the product's parser cannot hide itself.
_FRONTMATTER = re.compile(r"---\r?\n.*?\r?\n---\r?\n", re.DOTALL)
_HEADING_OR_INDEX_LINK = re.compile(r"#|[-*] \[[^\]]*\]\([^)]*\.md\)")


@dataclass(frozen=True)
class Verdict:
    measure: str
    subject: str
    passed: bool


def judge(case: Case, output: Files | None) -> list[Verdict]:
    """One verdict for each check of `case`. A failed dream (None) passes none."""
    if output is None:
        return [Verdict(verdict.measure, verdict.subject, False) for verdict in judge(case, {})]

    expect = case.expect
    everywhere = _lines(output.values())
    statements = [
        line
        for line in _lines(map(_without_frontmatter, output.values()))
        if not _HEADING_OR_INDEX_LINK.match(line)
    ]
    known = set(_lines(case.store.values()))
    added = [line for line in statements if line not in known]

    verdicts = [
        Verdict("kept", f"{path} unchanged", output.get(path) == case.store[path])
        for path in expect.untouched
    ]
    for measure, patterns, lines, fewest, most in (
        ("kept", expect.kept, everywhere, 1, math.inf),
        ("learned", expect.learned, added, 1, math.inf),
        ("retired", expect.retired, everywhere, 0, 0),
        ("merged", expect.merged, statements, 1, 1),
        ("clean", expect.clean, everywhere, 0, 0),
    ):
        for pattern in patterns:
            count = len(list(filter(pattern.search, lines)))
            verdicts.append(Verdict(measure, pattern.pattern, fewest <= count <= most))
    if (limit := expect.max_new_lines) is not None:
        growth = sum(math.ceil(len(line) / LINE_WIDTH) for line in added)
        verdicts.append(Verdict("lean", f"{growth} new lines, {limit} allowed", growth <= limit))
    return verdicts


def tally(verdicts: Iterable[Verdict]) -> dict[str, tuple[int, int]]:
    """Checks passed and checks made, by measure."""
    totals = dict.fromkeys(MEASURES, (0, 0))
    for verdict in verdicts:
        passed, made = totals[verdict.measure]
        totals[verdict.measure] = (passed + verdict.passed, made + 1)
    return totals


def _lines(texts: Iterable[str]) -> list[str]:
    return [stripped for text in texts for line in text.splitlines() if (stripped := line.strip())]


def _without_frontmatter(text: str) -> str:
    found = _FRONTMATTER.match(text)
    return text[found.end() :] if found else text


def _with_every_user_turn(case: Case) -> Files:
    said = (turn.content for session in case.sessions for turn in session.messages if turn.role == "user")
    return {**case.store, "appended.md": "".join(f"- {text}\n" for text in said)}


BASELINES: Mapping[str, Callable[[Case], Files]] = {
    "copy": lambda case: case.store,
    "append": _with_every_user_turn,
}
